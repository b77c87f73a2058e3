#include "cometune/kernels/schedule.hpp"

#include <numeric>

#include "cometune/kernels/grouping.hpp"
#include "cometune/kernels/ranges.hpp"

namespace cometune::kernels {
namespace {

std::optional<SparseMap> transposed_if_any(const std::optional<SparseMap>& map) {
  return map ? std::optional(transposed(*map)) : std::nullopt;
}

std::vector<Range> written_by(const Round& round) {
  std::vector<Range> written;
  for (const Group& group : round) {
    for (std::int64_t instance = 0; instance < group.instances; ++instance) {
      const std::vector<Range> outputs = grouping::outputs_of(group, instance);
      written.insert(written.end(), outputs.begin(), outputs.end());
    }
  }
  return written;
}

}  // namespace

std::int64_t Group::rows() const {
  return std::accumulate(row_sizes.begin(), row_sizes.end(), std::int64_t{0});
}

std::int64_t Group::columns() const {
  return std::accumulate(column_sizes.begin(), column_sizes.end(), std::int64_t{0});
}

Schedule make_schedule(const Workload& workload, Direction direction, Fuse fuse,
                       Overlaps overlaps) {
  Schedule schedule =
      direction == Direction::forward
          ? Schedule{workload.x_size, workload.y_size, workload.before, workload.after}
          : Schedule{workload.y_size, workload.x_size, transposed_if_any(workload.after),
                     transposed_if_any(workload.before)};
  grouping::find_rounds(workload, direction, overlaps, schedule);
  if (fuse == Fuse::maps) {
    grouping::fuse_maps(schedule);
  }
  for (Round& round : schedule.rounds) {
    for (Group& group : round) {
      grouping::merge_segments(group);
    }
  }
  const std::int64_t output_size = schedule.after ? schedule.after->input_size : schedule.y_size;
  schedule.skipped = gaps_between(
      schedule.rounds.empty() ? std::vector<Range>{} : written_by(schedule.rounds[0]), output_size);
  return schedule;
}

}  // namespace cometune::kernels
