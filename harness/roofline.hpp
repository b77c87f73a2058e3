#pragma once

#include "cometune/base/device.hpp"
#include "cometune/harness/measurement.hpp"
#include "cometune/kernels/family/family.hpp"

namespace cometune::harness {

/// The fastest arithmetic that can meet the class. For `fp32` that may be three FP16 passes.
double peak_flops_per_second(const Ceilings& ceilings, kernels::Accuracy accuracy);

double peak_bytes_per_second(const Ceilings& ceilings);

/// The time in which the measured ceilings would meet the demand.
double roofline_seconds(const kernels::Demand& demand, const Ceilings& ceilings,
                        kernels::Accuracy accuracy);

/// Whether a cold-cache time implies reading memory faster than the device's theoretical peak.
bool beats_the_hardware(const kernels::Demand& demand, const DeviceInfo& device, double seconds);

}  // namespace cometune::harness
