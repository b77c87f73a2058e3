#include "cometune/kernels/cuda/rates.hpp"

namespace cometune::kernels::cuda {
namespace {

/// Multiply-adds per clock and multiprocessor, from the CUDA programming guide's throughput table.
int arithmetic_lanes(int compute_capability, Precision precision) {
  if (precision == Precision::float32) {
    return compute_capability <= 80 ? 64 : 128;
  }
  if (compute_capability == 80) {
    return 32;
  }
  return compute_capability == 90 || compute_capability == 100 ? 64 : 2;
}

}  // namespace

double memory_bytes_per_second(const DeviceInfo& gpu) {
  return 0.92 * (gpu.peak_bytes_per_second > 0 ? gpu.peak_bytes_per_second : 5e11);
}

double peak_flops(const DeviceInfo& gpu, Precision precision) {
  const double hertz = gpu.clock_hertz > 0 ? gpu.clock_hertz : 1.5e9;
  return 2 * hertz * gpu.units * arithmetic_lanes(gpu.compute_capability, precision);
}

Totals totals_of(const Groups& groups) {
  Totals totals;
  for (const Group* group : groups) {
    const auto instances = static_cast<double>(group->instances);
    auto block = group->blocks.begin();
    for (const double rows : group->row_sizes) {
      for (const double columns : group->column_sizes) {
        if ((block++)->offset != none) {
          totals.matrix_numbers += rows * columns;
          totals.flops += 2 * rows * columns * instances;
          totals.products += instances;
        }
      }
    }
    totals.vector_numbers += instances * (group->rows() + group->columns());
  }
  return totals;
}

double updates_per_application(const Request& request) {
  const std::int64_t applications = request.workload().applications_per_update;
  return applications == 0 ? 0 : 1.0 / applications;
}

}  // namespace cometune::kernels::cuda
