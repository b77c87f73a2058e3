#pragma once

#include "cometune/harness/measurement.hpp"
#include "cometune/kernels/device.hpp"
#include "cometune/kernels/workload.hpp"

namespace cometune::harness {

/// What one application asks of a device, whatever the kernel.
struct Demand {
  double flops = 0;
  double effective_bytes = 0;  ///< as if each product read its matrix anew: the thesis' eq. 4.2.3
  double matrix_bytes = 0;     ///< each matrix that is used, once
  double read_bytes = 0;       ///< those and the parts of x that are used
  double least_bytes = 0;      ///< those and y
};

Demand demand_of(const kernels::Workload& workload, kernels::Precision precision);

/// The fastest arithmetic that can meet the class. For `fp32` that may be three FP16 passes.
double peak_flops_per_second(const Ceilings& ceilings, kernels::Accuracy accuracy);

double peak_bytes_per_second(const Ceilings& ceilings);

/// The time in which the measured ceilings would meet the demand.
double roofline_seconds(const Demand& demand, const Ceilings& ceilings, kernels::Accuracy accuracy);

/// Whether a cold-cache time implies reading memory faster than the device's theoretical peak.
bool beats_the_hardware(const Demand& demand, const kernels::DeviceInfo& device, double seconds);

}  // namespace cometune::harness
