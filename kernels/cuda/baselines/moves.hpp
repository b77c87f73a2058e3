#pragma once

#include <cstdint>
#include <vector>

#include "cometune/kernels/cuda/group_kernel.hpp"

/// Kernels that move numbers between the caller's buffers and a baseline's own.
namespace cometune::kernels::cuda {

/// output[to + i] ← α · scales[scales + i] · Σₜ input[from + t · term_stride + i] + β · output
struct Piece {
  std::int64_t from = 0;
  std::int64_t to = 0;
  std::int32_t size = 0;
  std::int32_t terms = 1;
  std::int64_t term_stride = 0;
  std::int64_t scales = none;
};

/// Gathers, scatters or reduces pieces of vectors in one launch.
class PieceMover {
 public:
  /// `scales` has the output's precision.
  PieceMover(const std::vector<Piece>& pieces, const void* scales, Precision input,
             Precision output, Workspace& workspace);

  void apply(const Operands& operands, cudaStream_t stream) const;

 private:
  const Piece* pieces_ = nullptr;
  std::size_t count_ = 0;
  const void* scales_;
  Precision input_;
  Precision output_;
};

/// A block and its place in a column-major matrix.
struct BlockCopy {
  Block from;
  std::int64_t to = 0;
  std::int64_t leading_dimension = 0;
  std::int32_t rows = 0;
  std::int32_t columns = 0;
};

/// Copies blocks into merged matrices in one launch.
class BlockMerger {
 public:
  BlockMerger(const std::vector<BlockCopy>& copies, Precision input, Precision output,
              Workspace& workspace);

  void apply(const void* matrices, void* merged, cudaStream_t stream) const;

 private:
  const BlockCopy* copies_ = nullptr;
  std::size_t count_ = 0;
  Precision input_;
  Precision output_;
};

}  // namespace cometune::kernels::cuda
