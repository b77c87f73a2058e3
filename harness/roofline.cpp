#include "cometune/harness/roofline.hpp"

#include <algorithm>
#include <cmath>

#include "cometune/harness/layout.hpp"

namespace cometune::harness {
namespace {

/// How many numbers the patches cover, counting once what two of them share.
double count_numbers(std::vector<Patch> patches) {
  std::ranges::sort(patches, {}, &Patch::offset);
  double numbers = 0;
  double span = 0;
  std::int64_t covered = 0;
  for (const Patch& patch : patches) {
    const std::int64_t end =
        patch.offset + (patch.columns - 1) * patch.leading_dimension + patch.rows;
    numbers += static_cast<double>(patch.rows) * patch.columns;
    span += std::max<std::int64_t>(0, end - std::max(covered, patch.offset));
    covered = std::max(covered, end);
  }
  return std::min(numbers, span);
}

}  // namespace

Demand demand_of(const kernels::Workload& workload, kernels::Precision precision) {
  const double width = kernels::bytes_per_number(precision);
  Demand demand{.flops = kernels::count_flops(workload)};
  std::vector<bool> seen(workload.matrices.size());
  std::vector<Patch> used;
  for (const kernels::Product& product : workload.products) {
    const kernels::Matrix& matrix = workload.matrices[product.matrix];
    const double rows = matrix.rows;
    demand.effective_bytes += width * (rows * matrix.columns + rows + matrix.columns);
    if (!seen[product.matrix] && rows * matrix.columns > 0) {
      seen[product.matrix] = true;
      used.push_back({matrix.offset, matrix.leading_dimension, matrix.rows, matrix.columns});
    }
  }
  demand.matrix_bytes = width * count_numbers(std::move(used));
  demand.read_bytes = demand.matrix_bytes + width * count_numbers(input_patches(workload, 0));
  demand.least_bytes = demand.read_bytes + width * workload.y_size;
  return demand;
}

double peak_flops_per_second(const Ceilings& ceilings, kernels::Accuracy accuracy) {
  if (accuracy == kernels::Accuracy::fp64) {
    return ceilings.fp64_flops_per_second;
  }
  // fmax passes over a ceiling that was not measured.
  const double passes = accuracy == kernels::Accuracy::fp32 ? 3 : 1;
  return std::fmax(std::fmax(ceilings.fp32_flops_per_second, ceilings.fp64_flops_per_second),
                   ceilings.fp16_flops_per_second / passes);
}

double peak_bytes_per_second(const Ceilings& ceilings) {
  return std::fmax(ceilings.copy_bytes_per_second, ceilings.read_bytes_per_second);
}

double roofline_seconds(const Demand& demand, const Ceilings& ceilings,
                        kernels::Accuracy accuracy) {
  return std::fmax(demand.flops / peak_flops_per_second(ceilings, accuracy),
                   demand.least_bytes / peak_bytes_per_second(ceilings));
}

bool beats_the_hardware(const Demand& demand, const kernels::DeviceInfo& device, double seconds) {
  // Only reads count: what is written may still be in the cache when the clock stops.
  return device.peak_bytes_per_second > 0 &&
         demand.read_bytes > seconds * device.peak_bytes_per_second;
}

}  // namespace cometune::harness
