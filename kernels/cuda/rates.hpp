#pragma once

#include <cstdint>

#include "cometune/base/host_device.hpp"
#include "cometune/kernels/cuda/group_kernel.hpp"

/// What the GPU variants' cost models share.
namespace cometune::kernels::cuda {

/// From one small kernel's start to the next one's.
inline constexpr double launch_seconds = 4e-6;

/// What a long, coalesced read reaches.
double memory_bytes_per_second(const DeviceInfo& gpu);

/// The peak of fused multiply-adds outside the tensor cores, counting two operations for each.
double peak_flops(const DeviceInfo& gpu, Precision precision);

/// The part of that peak which the baselines are expected to reach at best.
inline constexpr double plain_efficiency = 0.68;

/// Sums over groups. Absent blocks count for nothing.
struct Totals {
  double matrix_numbers = 0;
  double vector_numbers = 0;  ///< read and written
  double flops = 0;
  double products = 0;
};

Totals totals_of(const Groups& groups);

/// The part of one update that each application pays: 0 if the matrices never change.
double updates_per_application(const Request& request);

template <typename Integer>
COMETUNE_HOST_DEVICE constexpr Integer divide_up(Integer count, std::int64_t step) {
  return static_cast<Integer>((count + step - 1) / step);
}

template <typename Integer>
COMETUNE_HOST_DEVICE constexpr Integer round_up(Integer count, std::int64_t step) {
  return static_cast<Integer>(divide_up(count, step) * step);
}

}  // namespace cometune::kernels::cuda
