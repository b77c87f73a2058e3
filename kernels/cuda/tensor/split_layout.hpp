#pragma once

#include <cstdint>
#include <vector>

#include "cometune/kernels/cuda/group_kernel.hpp"
#include "cometune/kernels/cuda/tensor/split_format.hpp"

namespace cometune::kernels::cuda::tensor {

/// The panels of one operand, one after another in a buffer.
struct Panels {
  std::vector<Panel> list;
  std::int64_t bytes = 0;
  std::int64_t most_strips = 0;  ///< in a panel, over all its chunks
};

/// Where the split operands of some groups lie, and which of them each tile multiplies.
struct SplitLayout {
  std::vector<Chunk> chunks;
  Panels matrices;
  Panels vectors;
  std::vector<SplitTile> tiles;

  /// Device memory for the operands and these lists.
  std::int64_t bytes() const;
};

SplitLayout lay_out(const Groups& groups, SplitShape shape);

}  // namespace cometune::kernels::cuda::tensor
