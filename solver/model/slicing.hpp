#pragma once

#include <vector>

#include "cometune/base/host_device.hpp"

namespace cometune::model {

/// Fissions in a mesh are counted by pin in equal slices of its height, as [slice][pin].
struct Slicing {
  int pins = 0;
  int slices = 1;
  float per_cm = 0;  ///< slices in a cm of height; 0 in 2-D

  COMETUNE_HOST_DEVICE int count() const { return slices * pins; }

  /// `z` is from the mesh's centre, and may be a rounding error outside it.
  COMETUNE_HOST_DEVICE int index(int pin, double z) const {
    const int slice =
        static_cast<int>(static_cast<float>(z) * per_cm + 0.5F * static_cast<float>(slices));
    return (slice < slices ? slice : slices - 1) * pins + pin;
  }

  /// Appends each pin's sum over its slices. Returns the end of the values that it has read.
  const double* append_pin_sums(const double* values, std::vector<double>& sums) const {
    const std::size_t first = sums.size();
    sums.resize(first + pins);
    for (int slice = 0; slice < slices; ++slice) {
      for (int pin = 0; pin < pins; ++pin) {
        sums[first + pin] += *values++;
      }
    }
    return values;
  }
};

}  // namespace cometune::model
