#include "cometune/kernels/cuda/tensor/split_variant.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "cometune/kernels/cuda/rates.hpp"
#include "cometune/kernels/cuda/tensor/split_layout.hpp"
#include "cometune/kernels/cuda/tensor/timing.hpp"

namespace cometune::kernels::cuda::tensor {
namespace {

int parts_of(const Request& request) {
  return request.accuracy() == Accuracy::fast ? 1 : 2;
}

SplitShape shape_of(const Request& request, const Settings& settings) {
  return {.parts = parts_of(request),
          .vectors = static_cast<int>(settings.at("vectors")),
          .steps = static_cast<int>(settings.at("columns")) / step_columns};
}

/// The bound on a plan's memory, unless that is too little to matter.
double allowed_bytes(const Request& request) {
  const Workload& workload = request.workload();
  const std::optional<SparseMap>& after = request.schedule(request.direction(), Fuse::maps).after;
  constexpr double negligible_bytes = 16e6;
  const auto vector = static_cast<double>(
      std::max({workload.x_size, workload.y_size, after ? after->input_size : 0}));
  return std::max(sizeof(float) * (1.25 * workload.matrices_size + 4 * vector), negligible_bytes);
}

/// Splits the matrices at each update and the input at each application, then multiplies them.
class SplitKernel final : public GroupKernel {
 public:
  SplitKernel(const Assignment& assignment, SplitShape shape, const SplitVariant& variant)
      : variant_(variant), gpu_(assignment.request.device().info()) {
    const SplitLayout layout = lay_out(assignment.groups, shape);
    Workspace& workspace = assignment.workspace;
    const GroupTable table = upload_groups(assignment);
    const Chunk* chunks = workspace.copy_of(layout.chunks);
    const auto prepare = [&](const Panels& panels) {
      return Splitting{.table = table,
                       .chunks = chunks,
                       .panels = workspace.copy_of(panels.list),
                       .panel_count = std::ssize(panels.list),
                       .most_strips = panels.most_strips,
                       .parts = shape.parts,
                       .split = workspace.uninitialised<std::byte>(panels.bytes)};
    };
    matrices_ = prepare(layout.matrices);
    vectors_ = prepare(layout.vectors);
    product_ = {.table = table,
                .chunks = chunks,
                .tiles = workspace.copy_of(layout.tiles),
                .tile_count = static_cast<int>(layout.tiles.size()),
                .shape = shape,
                .matrices = matrices_.split,
                .vectors = vectors_.split,
                .tickets = workspace.zeros<unsigned>(1)};
  }

  void update(const void* matrices, cudaStream_t stream) override {
    split_matrices(matrices_, static_cast<const float*>(matrices), stream);
  }

  void apply(const Operands& operands, cudaStream_t stream) override {
    split_vectors(vectors_, static_cast<const float*>(operands.input), stream);
    product_.destination = {static_cast<float*>(operands.output),
                            static_cast<float>(operands.alpha), static_cast<float>(operands.beta)};
    variant_.multiply(product_, gpu_, stream);
  }

 private:
  const SplitVariant& variant_;
  const DeviceInfo& gpu_;
  Splitting matrices_;
  Splitting vectors_;
  SplitProduct product_;
};

}  // namespace

std::vector<Knob> SplitVariant::kernel_knobs(const Request& request) const {
  const SplitShape largest = largest_shape(request.device().info(), parts_of(request));
  Knob vectors{"vectors", "the most vectors in a tile of 128 rows"};
  for (const int value : {32, 64, 96, 128, 144, 160}) {
    if (value <= largest.vectors) {
      vectors.values.push_back(value);
    }
  }
  Knob columns{"columns", "the most columns that the tensor cores sum by themselves"};
  for (const int quarters : {2, 3, 4}) {
    columns.values.push_back(std::int64_t{step_columns} * divide_up(largest.steps * quarters, 4));
  }
  columns.values.erase(std::ranges::unique(columns.values).begin(), columns.values.end());
  return {vectors, columns};
}

Settings SplitVariant::kernel_defaults(const Request& request, const Groups& groups) const {
  const std::vector<Knob> knobs = kernel_knobs(request);
  const DeviceInfo& gpu = request.device().info();
  Settings best{{"vectors", knobs[0].values.front()}, {"columns", knobs[1].values.front()}};
  if (groups.empty() || request.accuracy() == Accuracy::fp64 || !card_objection(gpu).empty()) {
    return best;
  }
  double best_seconds = std::numeric_limits<double>::infinity();
  for (const std::int64_t vectors : knobs[0].values) {
    // Longer chunks are faster wherever they fit.
    Settings longest;
    for (const std::int64_t columns : knobs[1].values) {
      const Settings settings{{"vectors", vectors}, {"columns", columns}};
      if (shared_bytes(shape_of(request, settings)) <= gpu.shared_bytes_per_block) {
        longest = settings;
      }
    }
    const double seconds =
        longest.empty() ? best_seconds : kernel_seconds(request, longest, groups);
    if (seconds < best_seconds) {
      best = longest;
      best_seconds = seconds;
    }
  }
  return best;
}

std::string SplitVariant::kernel_objection(const Request& request, const Settings& settings) const {
  const DeviceInfo& gpu = request.device().info();
  if (request.accuracy() == Accuracy::fp64) {
    return "it serves only the fp32 and fast classes";
  }
  if (std::string objection = card_objection(gpu); !objection.empty()) {
    return objection;
  }
  const SplitShape largest = largest_shape(gpu, parts_of(request));
  for (const auto& [name, most] : {std::pair{"vectors", largest.vectors},
                                   std::pair{"columns", largest.steps * step_columns}}) {
    static_assert(line_multiple == 16 && step_columns == 16);
    const std::int64_t value = settings.at(name);
    if (value < 16 || value > most || value % 16 != 0) {
      return fmt::format("{} must be a multiple of 16, from 16 to {}", name, most);
    }
  }
  const std::size_t needed = shared_bytes(shape_of(request, settings));
  if (needed > gpu.shared_bytes_per_block) {
    return fmt::format("it needs {} bytes of shared memory and the GPU has {}", needed,
                       gpu.shared_bytes_per_block);
  }
  return memory_objection(request, settings);
}

double SplitVariant::bytes_for(const Request& request, const Settings& settings,
                               Direction direction) const {
  const Schedule& schedule = request.schedule(direction, fuse());
  const std::int64_t inner_numbers = (schedule.before ? schedule.before->output_size : 0) +
                                     (schedule.after ? schedule.after->input_size : 0);
  std::size_t bytes = sizeof(float) * inner_numbers;
  Groups split;
  for (const Group* group : all_groups(request, direction)) {
    bytes += sizeof(std::int64_t) * (group->from.size() + group->to.size() + group->scales.size());
    if (group->instances >= settings.at("stream_below")) {
      split.push_back(group);
    }
  }
  return static_cast<double>(bytes + lay_out(split, shape_of(request, settings)).bytes());
}

/// Padding swells the split operands where segments are only a few numbers long.
std::string SplitVariant::memory_objection(const Request& request, const Settings& settings) const {
  const double needed = bytes_for(request, settings, request.direction());
  if (needed <= allowed_bytes(request)) {
    return {};
  }
  return fmt::format("it would take {:.3g} MB, more than 1.25 times the matrices and four vectors",
                     needed / 1e6);
}

bool SplitVariant::has_room_to_transpose(const Request& request, const Settings& settings) const {
  return bytes_for(request, settings, Direction::forward) +
             bytes_for(request, settings, Direction::transposed) <=
         allowed_bytes(request);
}

double SplitVariant::kernel_seconds(const Request& request, const Settings& settings,
                                    const Groups& groups) const {
  const DeviceInfo& gpu = request.device().info();
  const SplitShape shape = shape_of(request, settings);
  const SplitLayout layout = lay_out(groups, shape);
  const SplitCosts cost = costs(gpu);

  std::vector<double> clocks;
  for (const SplitTile& split : layout.tiles) {
    const Chunk& last = layout.chunks[split.first_chunk + split.chunks - 1];
    const double steps = last.steps_before + last.steps();
    const int width = padded_lines(split.tile.instances);
    const double arithmetic = cost.per_instruction * (2 * shape.parts - 1) * width * steps;
    clocks.push_back(cost.per_tile + cost.per_chunk * split.chunks + arithmetic);
  }
  const double tiles = finishing_time(clocks, gpu.units) / clock_hertz(gpu);

  const Totals totals = totals_of(groups);
  const double bandwidth = memory_bytes_per_second(gpu);
  const auto matrix_bytes = static_cast<double>(layout.matrices.bytes);
  const auto vector_bytes = static_cast<double>(layout.vectors.bytes);
  const double traffic = (matrix_bytes + sizeof(float) * totals.vector_numbers) / bandwidth;
  const auto splitting = [&](double split_bytes) {
    return launch_seconds + split_bytes * (1 + 2.0 / shape.parts) / (0.8 * bandwidth);
  };
  return splitting(vector_bytes) + launch_seconds + overlapped(tiles, traffic) +
         splitting(matrix_bytes) * updates_per_application(request);
}

std::unique_ptr<GroupKernel> SplitVariant::make_kernel(const Assignment& assignment,
                                                       const Settings& settings) const {
  return std::make_unique<SplitKernel>(assignment, shape_of(assignment.request, settings), *this);
}

}  // namespace cometune::kernels::cuda::tensor
