#pragma once

#include <cstdint>
#include <vector>

#include "cometune/kernels/cuda/map_kernel.hpp"

namespace cometune::kernels::cuda {

/// The kernel for maps that shuffle whole meshes, such as symmetry transforms: it copies each input
/// range to shared memory once, where scattered reads are cheap.
class StagedMap final : public MapKernel {
 public:
  /// Whether each output range has one transfer, and the input ranges are worth staging and fit.
  static bool suits(const SparseMap& map, const Request& request);

  StagedMap(const SparseMap& map, const std::vector<Range>& also, Precision precision,
            Workspace& workspace);

  void apply(const Operands& operands, cudaStream_t stream) const override;

  /// Four entries of one row, so that one load fetches them. A row is padded with entries that
  /// point just past the input range, where shared memory holds a zero.
  struct alignas(16) Quad {
    std::uint16_t columns[4];
    std::uint16_t weights[4];  ///< places among the map's distinct weights
  };

  /// One warp's work: some rows of one transfer.
  struct Part {
    std::int64_t to;
    std::int64_t quads_at;  ///< [row][quad]
    std::int32_t rows;
    std::int32_t quads_per_row;
  };

  /// One thread block's work: an input range, and all that reads it.
  struct Task {
    std::int64_t from;
    std::int64_t parts_at;
    std::int32_t columns;
    std::int32_t parts;
  };

  struct Tables {
    const Task* tasks;
    const Part* parts;
    const Quad* quads;
    const void* weights;
  };

  static constexpr int rows_per_part = 128;

  /// A block's shared memory holds its input range, a zero, and from this offset its parts.
  static constexpr std::int64_t parts_offset(std::int64_t columns, std::int64_t number_bytes) {
    constexpr std::int64_t alignment = alignof(Part);
    return ((columns + 1) * number_bytes + alignment - 1) / alignment * alignment;
  }

 private:
  Precision precision_;
  Tables tables_{};
  std::size_t task_count_ = 0;
  int most_columns_ = 0;
  int most_parts_ = 0;
};

}  // namespace cometune::kernels::cuda
