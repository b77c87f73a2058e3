#pragma once

#include <cstdint>
#include <vector>

#include "cometune/kernels/cuda/map_kernel.hpp"

namespace cometune::kernels::cuda {

/// The kernel for any sparse map.
class BundledMap final : public MapKernel {
 public:
  BundledMap(const SparseMap& map, const std::vector<Range>& also, Precision precision,
             Workspace& workspace);

  void apply(const Operands& operands, cudaStream_t stream) const override;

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

}  // namespace cometune::kernels::cuda
