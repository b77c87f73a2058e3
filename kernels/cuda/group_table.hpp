#pragma once

#include <cstdint>

#include "cometune/kernels/cuda/group_kernel.hpp"

namespace cometune::kernels::cuda {

/// A Group on the device: its sizes, and where its lists start in the GroupTable's.
struct GroupRecord {
  std::int32_t row_segments;
  std::int32_t column_segments;
  std::int64_t instances;
  std::int64_t row_sizes_at;
  std::int64_t column_sizes_at;
  std::int64_t blocks_at;
  std::int64_t from_at;
  std::int64_t to_at;  ///< in both `to` and `scale_starts`
};

/// An assignment's groups on the device, in its order; passed to a kernel by value.
struct GroupTable {
  const GroupRecord* groups;
  const std::int32_t* sizes;
  const Block* blocks;
  const std::int64_t* from;
  const std::int64_t* to;
  const std::int64_t* scale_starts;  ///< null when the schedule has no scales
  const void* scales;
};

GroupTable upload_groups(const Assignment& assignment);

/// The numbers in a pack, which is what one 16-byte load moves.
constexpr int pack_size(Precision precision) {
  return 16 / static_cast<int>(bytes_per_number(precision));
}

}  // namespace cometune::kernels::cuda
