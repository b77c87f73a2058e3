#include "cometune/harness/roofline.hpp"

#include <cmath>

namespace cometune::harness {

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

double roofline_seconds(const kernels::Demand& demand, const Ceilings& ceilings,
                        kernels::Accuracy accuracy) {
  return std::fmax(demand.flops / peak_flops_per_second(ceilings, accuracy),
                   demand.least_bytes / peak_bytes_per_second(ceilings));
}

bool beats_the_hardware(const kernels::Demand& demand, const DeviceInfo& device, double seconds) {
  // Only reads count: what is written may still be in the cache when the clock stops.
  return device.peak_bytes_per_second > 0 &&
         demand.read_bytes > seconds * device.peak_bytes_per_second;
}

}  // namespace cometune::harness
