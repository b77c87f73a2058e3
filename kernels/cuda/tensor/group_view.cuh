#pragma once

#include <cstdint>

#include "cometune/kernels/cuda/group_table.hpp"
#include "cometune/kernels/cuda/tensor/tile.hpp"

namespace cometune::kernels::cuda::tensor {

/// Looks things up in one group of a table.
class GroupView {
 public:
  __device__ GroupView(const GroupTable& table, int group)
      : table_(table), record_(table.groups[group]) {}

  __device__ int row_segments() const { return record_.row_segments; }
  __device__ int column_segments() const { return record_.column_segments; }

  __device__ int columns(int segment) const {
    return __ldg(table_.sizes + record_.column_sizes_at + segment);
  }

  /// The place of one of the tile's rows.
  __device__ RowPlace locate(const Tile& tile, int row) const {
    const std::int32_t* sizes = table_.sizes + record_.row_sizes_at;
    RowPlace place{tile.first_row.segment, tile.first_row.row + row};
    while (place.row >= __ldg(sizes + place.segment)) {
      place.row -= __ldg(sizes + place.segment);
      ++place.segment;
    }
    return place;
  }

  __device__ Block block(std::int64_t row_segment, int column_segment) const {
    return table_.blocks[record_.blocks_at + row_segment * column_segments() + column_segment];
  }

  __device__ std::int64_t from(std::int64_t instance, int segment) const {
    return __ldg(table_.from + record_.from_at + instance * column_segments() + segment);
  }

  /// The position of an output segment in the table's `to` and `scale_starts`.
  __device__ std::int64_t output_entry(std::int64_t instance, int segment) const {
    return record_.to_at + instance * record_.row_segments + segment;
  }

 private:
  const GroupTable& table_;
  GroupRecord record_;
};

}  // namespace cometune::kernels::cuda::tensor
