#pragma once

#include "cometune/base/host_device.hpp"

namespace cometune::kernels {

/// One number of the FP64 reference, beside the same number of |A||x|.
struct alignas(16) Exact {
  double value;
  double magnitude;
};

/// The sums over one output vector that give its error and its bias.
struct Tally {
  double squared_error = 0;
  double squared_magnitude = 0;
  double error = 0;  ///< positive away from zero, so that truncation shows on signed data too
  double magnitude = 0;

  COMETUNE_HOST_DEVICE void add(double computed, Exact exact) {
    const double difference = computed - exact.value;
    squared_error += difference * difference;
    squared_magnitude += exact.magnitude * exact.magnitude;
    error += exact.value < 0 ? -difference : difference;
    magnitude += exact.magnitude;
  }
};

}  // namespace cometune::kernels
