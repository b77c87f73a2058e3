#pragma once

#include <cstdint>

#include "cometune/kernels/host_device.hpp"

namespace cometune::kernels::cuda::tensor {

template <typename Integer>
COMETUNE_HOST_DEVICE constexpr Integer divide_up(Integer value, int divisor) {
  return (value + divisor - 1) / divisor;
}

template <typename Integer>
COMETUNE_HOST_DEVICE constexpr Integer round_up(Integer value, int multiple) {
  return divide_up(value, multiple) * multiple;
}

/// Where a row of a group lies.
struct RowPlace {
  std::int32_t segment = 0;
  std::int32_t row = 0;  ///< within the segment
};

/// The outputs that one thread block sums at a time. Its rows may cross row segments.
struct Tile {
  std::int64_t first_instance = 0;
  std::int32_t instances = 0;
  RowPlace first_row;
  std::int32_t rows = 0;
  std::int32_t group = 0;
};

}  // namespace cometune::kernels::cuda::tensor
