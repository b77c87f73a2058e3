#include "cometune/kernels/cuda/group_table.hpp"

namespace cometune::kernels::cuda {
namespace {

/// Returns where the new items start.
template <typename Item>
std::int64_t append(std::vector<Item>& list, const std::vector<Item>& items) {
  const auto start = static_cast<std::int64_t>(list.size());
  list.insert(list.end(), items.begin(), items.end());
  return start;
}

}  // namespace

GroupTable upload_groups(const Assignment& assignment) {
  std::vector<GroupRecord> records;
  std::vector<std::int32_t> sizes;
  std::vector<Block> blocks;
  std::vector<std::int64_t> from;
  std::vector<std::int64_t> to;
  std::vector<std::int64_t> scale_starts;
  for (const Group* group : assignment.groups) {
    records.push_back({.row_segments = static_cast<std::int32_t>(group->row_sizes.size()),
                       .column_segments = static_cast<std::int32_t>(group->column_sizes.size()),
                       .instances = group->instances,
                       .row_sizes_at = append(sizes, group->row_sizes),
                       .column_sizes_at = append(sizes, group->column_sizes),
                       .blocks_at = append(blocks, group->blocks),
                       .from_at = append(from, group->from),
                       .to_at = append(to, group->to)});
    if (assignment.scales != nullptr) {
      append(scale_starts, group->scales);
      scale_starts.resize(to.size(), none);
    }
  }
  Workspace& workspace = assignment.workspace;
  return {.groups = workspace.copy_of(records),
          .sizes = workspace.copy_of(sizes),
          .blocks = workspace.copy_of(blocks),
          .from = workspace.copy_of(from),
          .to = workspace.copy_of(to),
          .scale_starts = workspace.copy_of(scale_starts),
          .scales = assignment.scales};
}

}  // namespace cometune::kernels::cuda
