#pragma once

#include <cstdint>

namespace cometune::kernels::cuda::tensor {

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
