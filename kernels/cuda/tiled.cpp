// The `tiled` variant: how groups are cut into tiles, and what that costs.
#include "cometune/kernels/cuda/tiled.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "cometune/kernels/cuda/gpu_variant.hpp"
#include "cometune/kernels/cuda/rates.hpp"
#include "cometune/kernels/cuda/tiled_kernel.hpp"

namespace cometune::kernels::cuda {
namespace {

std::span<const Tiling> tilings_for(Precision precision) {
  if (precision == Precision::float64) {
    return double_tilings;
  }
  return float_tilings;
}

std::int32_t count_steps(const Group& group, const Tiling& tiling) {
  std::int32_t steps = 0;
  for (const std::int32_t size : group.column_sizes) {
    steps += divide_up(size, tiling.depth);
  }
  return steps;
}

/// The group's tiles for its first vectors.
std::vector<TiledTask> tiles_down(const Group& group, const Tiling& tiling, Precision precision) {
  const std::int32_t steps = count_steps(group, tiling);
  std::vector<TiledTask> tiles;
  std::int64_t row = 0;
  for (int segment = 0; segment < std::ssize(group.row_sizes); ++segment) {
    const auto size = round_up<std::int64_t>(group.row_sizes[segment], pack_size(precision));
    for (; row < size; row += tiling.rows) {
      tiles.push_back({.row_segment = segment, .first_row = static_cast<int>(row), .steps = steps});
    }
    row -= size;
  }
  return tiles;
}

class TiledKernel final : public GroupKernel {
 public:
  TiledKernel(Assignment assignment, std::size_t index) {
    const Precision precision = assignment.request.precision();
    const Tiling& tiling = tilings_for(precision)[index];
    // The longest tasks start first, and short ones fill the end.
    std::ranges::stable_sort(assignment.groups, std::greater{}, &Group::columns);
    std::vector<TiledTask> tasks;
    for (int place = 0; place < std::ssize(assignment.groups); ++place) {
      const Group& group = *assignment.groups[place];
      const std::vector<TiledTask> tiles = tiles_down(group, tiling, precision);
      for (std::int64_t first = 0; first < group.instances; first += tiling.vectors) {
        for (TiledTask task : tiles) {
          task.group = place;
          task.first_instance = first;
          tasks.push_back(task);
        }
      }
    }
    launch_ = {.table = upload_groups(assignment),
               .tasks = assignment.workspace.copy_of(tasks),
               .task_count = tasks.size(),
               .tiling = index,
               .direction = assignment.direction,
               .precision = precision};
  }

  void update(const void* matrices, cudaStream_t /*stream*/) override { matrices_ = matrices; }

  void apply(const Operands& operands, cudaStream_t stream) override {
    launch_tiled(launch_, matrices_, operands, stream);
  }

 private:
  TiledLaunch launch_{};
  const void* matrices_ = nullptr;
};

bool has_aligned_blocks(const Group& group, Precision precision) {
  return std::ranges::all_of(group.blocks, [pack = pack_size(precision)](const Block& block) {
    return block.offset == none || (block.offset % pack == 0 && block.column_stride % pack == 0);
  });
}

/// The largest of three times: the padded arithmetic, the bytes, and the longest tile alone.
double seconds_with(const Request& request, const Groups& groups, const Tiling& tiling) {
  constexpr double wait_seconds = 0.5e-6;   // no step is shorter than its fetch
  constexpr double columns_per_write = 48;  // a tile's start and end cost as much as these
  const DeviceInfo& gpu = request.device().info();
  const Precision precision = request.precision();
  const double unaligned_slowdown = precision == Precision::float32 ? 1.3 : 1.1;
  const double column_seconds = 2.0 * tiling.rows * tiling.vectors * gpu.units /
                                (tiling.efficiency * peak_flops(gpu, precision));
  double all_columns = 0;
  double longest = 0;
  for (const Group* group : groups) {
    const auto tiles = static_cast<double>(divide_up(group->rows(), tiling.rows) *
                                           divide_up(group->instances, tiling.vectors));
    const double steps = count_steps(*group, tiling);
    const double slowdown = has_aligned_blocks(*group, precision) ? 1 : unaligned_slowdown;
    const double columns = slowdown * steps * tiling.depth + columns_per_write;
    all_columns += tiles * columns;
    longest = std::max({longest, columns * column_seconds, (steps + 4) * wait_seconds});
  }
  const Totals totals = totals_of(groups);
  const double bytes =
      (totals.matrix_numbers + totals.vector_numbers) * bytes_per_number(precision);
  const double busy = std::max(all_columns * column_seconds / gpu.units,
                               bytes / (0.85 * memory_bytes_per_second(gpu)));
  // The last tiles run on a GPU that is no longer full.
  return launch_seconds + std::max(busy, longest) + 0.5 * std::min(busy, longest);
}

std::int64_t best_tile(const Request& request, const Groups& groups) {
  const std::span<const Tiling> tilings = tilings_for(request.precision());
  const auto best = std::ranges::min_element(
      tilings, {}, [&](const Tiling& tiling) { return seconds_with(request, groups, tiling); });
  return best - tilings.begin();
}

class Tiled final : public GpuVariant {
 public:
  VariantInfo info() const override {
    return {.name = "tiled",
            .device = DeviceKind::cuda,
            .summary = "a register-tiled GEMM for any GPU, with gather and scatter fused"};
  }

 private:
  bool shares_with_streaming() const override { return true; }

  std::vector<Knob> kernel_knobs(const Request& request) const override {
    Knob tile{"tile", "rows by vectors of one thread block"};
    for (const Tiling& tiling : tilings_for(request.precision())) {
      tile.values.push_back(std::ssize(tile.labels));
      tile.labels.push_back(fmt::format("{}x{}", tiling.rows, tiling.vectors));
    }
    return {tile};
  }

  Settings kernel_defaults(const Request& request, const Groups& groups) const override {
    return {{"tile", best_tile(request, groups)}};
  }

  std::string kernel_objection(const Request& /*request*/,
                               const Settings& /*settings*/) const override {
    return {};
  }

  double kernel_seconds(const Request& request, const Settings& settings,
                        const Groups& groups) const override {
    return seconds_with(request, groups, tilings_for(request.precision())[settings.at("tile")]);
  }

  std::unique_ptr<GroupKernel> make_kernel(const Assignment& assignment,
                                           const Settings& settings) const override {
    return std::make_unique<TiledKernel>(assignment, settings.at("tile"));
  }
};

}  // namespace

const Variant* tiled_variant() {
  static const Tiled variant;
  return &variant;
}

std::unique_ptr<GroupKernel> make_tiled_kernel(const Assignment& assignment) {
  return std::make_unique<TiledKernel>(assignment,
                                       best_tile(assignment.request, assignment.groups));
}

}  // namespace cometune::kernels::cuda
