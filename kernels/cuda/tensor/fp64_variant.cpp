#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "cometune/kernels/cuda/gpu_variant.hpp"
#include "cometune/kernels/cuda/rates.hpp"
#include "cometune/kernels/cuda/tensor/launches.hpp"
#include "cometune/kernels/cuda/tensor/tiling.hpp"
#include "cometune/kernels/cuda/tensor/timing.hpp"
#include "cometune/kernels/variant.hpp"

namespace cometune::kernels::cuda::tensor {
namespace {

std::vector<Tile> tiles_of(const Groups& groups, const Fp64Shape& shape) {
  return cut_into_tiles(groups, {shape.rows, shape.vectors, fragment_instances});
}

/// Blocks on one multiprocessor share its tensor cores and its way to the L2 cache, and hide each
/// other's waits. So the tiles take the longer of two times: queueing for those, and each by
/// itself.
double tile_seconds(const DeviceInfo& gpu, const Fp64Shape& shape, const Groups& groups) {
  // In clocks, fitted on Hopper.
  constexpr double efficiency = 0.92;
  constexpr double per_byte = 0.039;
  constexpr double waiting_per_tile = 13000;
  constexpr double working_per_tile = 3700;

  // Where the FP64 tensor cores are fast, they have twice the rate of the other FP64 units.
  const bool has_fast_cores = gpu.compute_capability == 80 || gpu.compute_capability == 90;
  const double flops_per_clock = efficiency * (has_fast_cores ? 2 : 1) *
                                 peak_flops(gpu, Precision::float64) / clock_hertz(gpu) / gpu.units;
  std::vector<double> stages;
  for (const Group* group : groups) {
    stages.push_back(0);
    for (const int columns : group->column_sizes) {
      stages.back() += divide_up(columns, fp64_columns);
    }
  }

  std::vector<double> shared;
  std::vector<double> alone;
  for (const Tile& tile : tiles_of(groups, shape)) {
    const int width = round_up(tile.instances, fragment_instances);
    const double arithmetic = 2.0 * shape.rows * width * fp64_columns / flops_per_clock;
    const double loads = per_byte * sizeof(double) * (shape.rows + width) * fp64_columns;
    const double summing = stages[tile.group] * overlapped(arithmetic, loads);
    shared.push_back(working_per_tile + summing);
    alone.push_back(waiting_per_tile + summing);
  }
  return std::max(waiting_per_tile + finishing_time(shared, gpu.units),
                  finishing_time(alone, gpu.units * shape.blocks_per_unit)) /
         clock_hertz(gpu);
}

/// Reads the caller's matrices in place, so an update costs nothing.
class Fp64Kernel final : public GroupKernel {
 public:
  Fp64Kernel(const Assignment& assignment, int shape) : shape_(shape) {
    const std::vector<Tile> tiles = tiles_of(assignment.groups, fp64_shapes[shape]);
    product_.table = upload_groups(assignment);
    product_.tiles = assignment.workspace.copy_of(tiles);
    product_.tile_count = static_cast<int>(tiles.size());
  }

  void update(const void* matrices, cudaStream_t /*stream*/) override {
    product_.matrices = static_cast<const double*>(matrices);
  }

  void apply(const Operands& operands, cudaStream_t stream) override {
    product_.input = static_cast<const double*>(operands.input);
    product_.destination = {static_cast<double*>(operands.output), operands.alpha, operands.beta};
    multiply_fp64(product_, shape_, stream);
  }

 private:
  int shape_;
  Fp64Product product_;
};

class Fp64Variant final : public GpuVariant {
 public:
  VariantInfo info() const override {
    return {.name = "tensor-fp64",
            .device = DeviceKind::cuda,
            .summary = "the FP64 tensor cores, from Ampere on, reading the matrices in place"};
  }

 private:
  bool shares_with_streaming() const override { return true; }

  std::vector<Knob> kernel_knobs(const Request& /*request*/) const override {
    Knob tile{"tile", "the most rows and vectors in a tile"};
    for (const Fp64Shape& shape : fp64_shapes) {
      tile.values.push_back(std::ssize(tile.values));
      tile.labels.push_back(fmt::format("{}x{}", shape.rows, shape.vectors));
    }
    return {tile};
  }

  Settings kernel_defaults(const Request& request, const Groups& groups) const override {
    Settings best{{"tile", std::ssize(fp64_shapes) - 1}};
    double best_seconds = std::numeric_limits<double>::infinity();
    for (std::int64_t tile = 0; tile < std::ssize(fp64_shapes); ++tile) {
      const Settings settings{{"tile", tile}};
      if (!kernel_objection(request, settings).empty()) {
        continue;
      }
      const double seconds = kernel_seconds(request, settings, groups);
      if (seconds < best_seconds) {
        best = settings;
        best_seconds = seconds;
      }
    }
    return best;
  }

  std::string kernel_objection(const Request& request, const Settings& settings) const override {
    const DeviceInfo& gpu = request.device().info();
    if (request.accuracy() != Accuracy::fp64) {
      return "it serves only the fp64 class";
    }
    if (gpu.compute_capability < 80) {
      return "it needs compute capability 8.0 or later";
    }
    const Fp64Shape& shape = fp64_shapes[settings.at("tile")];
    if (shape.moves_registers() && gpu.compute_capability != 90) {
      return "a tile of so many vectors needs a Hopper GPU (compute capability 9.0)";
    }
    if (shape.moves_registers() && gpu.runs_from_ptx) {
      return "a tile of so many vectors needs a build with machine code for Hopper";
    }
    const std::size_t needed = shape.shared_bytes();
    if (needed > gpu.shared_bytes_per_block) {
      return fmt::format("it needs {} bytes of shared memory and the GPU has {}", needed,
                         gpu.shared_bytes_per_block);
    }
    return {};
  }

  double kernel_seconds(const Request& request, const Settings& settings,
                        const Groups& groups) const override {
    const DeviceInfo& gpu = request.device().info();
    const Fp64Shape& shape = fp64_shapes[settings.at("tile")];
    const Totals totals = totals_of(groups);
    const double traffic = sizeof(double) * (totals.matrix_numbers + totals.vector_numbers) /
                           memory_bytes_per_second(gpu);
    return launch_seconds + overlapped(tile_seconds(gpu, shape, groups), traffic);
  }

  std::unique_ptr<GroupKernel> make_kernel(const Assignment& assignment,
                                           const Settings& settings) const override {
    return std::make_unique<Fp64Kernel>(assignment, static_cast<int>(settings.at("tile")));
  }
};

}  // namespace

}  // namespace cometune::kernels::cuda::tensor

namespace cometune::kernels::cuda {

const Variant* fp64_variant() {
  static const tensor::Fp64Variant variant;
  return &variant;
}

}  // namespace cometune::kernels::cuda
