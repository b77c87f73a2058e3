#pragma once

#include <vector>

#include "cometune/kernels/cuda/group_kernel.hpp"
#include "cometune/kernels/cuda/tensor/tile.hpp"

namespace cometune::kernels::cuda::tensor {

struct TileSize {
  int rows = 0;
  int vectors = 0;
  int vector_multiple = 0;  ///< the kernel computes instances this many at a time
};

/// Tiles that cover the groups, in the order in which they should start. A group's instances are
/// shared evenly, so that its last tiles are not nearly empty.
std::vector<Tile> cut_into_tiles(const Groups& groups, TileSize size);

}  // namespace cometune::kernels::cuda::tensor
