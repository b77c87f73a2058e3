#pragma once

#include <cstdint>
#include <vector>

#include "cometune/kernels/cuda/group_kernel.hpp"

namespace cometune::kernels::cuda {

/// Applies a sparse map in one launch:  output ← α · map(input) + β · output.
class MapKernel {
 public:
  /// Writes the ranges that the map's transfers reach and, as β · output, those of `also`.
  MapKernel(const SparseMap& map, const std::vector<Range>& also, Precision precision,
            Workspace& workspace);

  void apply(const Operands& operands, cudaStream_t stream) const;

  /// One thread block's work: some rows of a bundle of output ranges that use the same patterns.
  struct Task {
    std::int64_t list_at;  ///< [to of each range], then per transfer [pattern, from of each range]
    std::int32_t first_row;
    std::int32_t end_row;
    std::int32_t ranges;
    std::int32_t transfers;
  };

  struct Tables {
    const Task* tasks;
    const std::int64_t* lists;
    const std::int64_t* row_starts;  ///< of all patterns; a list names a pattern by its place here
    const std::int32_t* column_indices;
    const void* weights;
  };

  static constexpr int bundle_size = 8;
  static constexpr int threads = 128;

 private:
  Precision precision_;
  Tables tables_{};
  std::size_t task_count_ = 0;
};

/// The parts of the map's output that no transfer reaches.
std::vector<Range> unreached(const SparseMap& map);

}  // namespace cometune::kernels::cuda
