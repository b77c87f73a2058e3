#pragma once

#include <cstdint>
#include <vector>

#include "cometune/kernels/cuda/baselines/moves.hpp"

namespace cometune::kernels::cuda {

/// A plain GEMM on a baseline's buffers: results = matrix · inputs, with a column per instance.
struct Gemm {
  const Group* group = nullptr;
  int row_segment = 0;  ///< of an unmerged block
  int column_segment = 0;
  int first_column = 0;  ///< in that segment
  int rows = 0;
  int columns = 0;
  Block matrix;  ///< among the merged matrices, or else among the caller's
  std::int64_t inputs = 0;
  std::int64_t input_stride = 0;
  std::int64_t results = 0;
  std::int64_t result_stride = 0;
};

/// Groups as plain GEMMs with disjoint results, and the moves to and from them. Segments
/// and matrices in a baseline's buffers start on 16 bytes, and their padding must be zero.
struct Layout {
  std::vector<Gemm> gemms;
  std::vector<Piece> gathers;
  std::vector<Piece> scatters;
  std::vector<BlockCopy> merges;
  std::int64_t matrices_size = 0;
  std::int64_t inputs_size = 0;
  std::int64_t results_size = 0;
};

/// One GEMM per group. Those of one shape are neighbours, evenly spaced in every buffer.
Layout merged_layout(Groups groups);

/// One GEMM per block, read in place. The blocks of a row segment write to one intermediate
/// buffer each, and the scatter adds those up. A schedule joins blocks that lie side by side in
/// memory; unless `joined`, they are cut again to the width of the workload's own matrices.
Layout block_layout(const Assignment& assignment, bool joined);

}  // namespace cometune::kernels::cuda
