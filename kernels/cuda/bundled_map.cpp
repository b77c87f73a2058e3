// Cuts a sparse map into the tasks of the bundled kernel.
#include "cometune/kernels/cuda/bundled_map.hpp"

#include <algorithm>
#include <map>

namespace cometune::kernels::cuda {
namespace {

/// An output range with the transfers that add into it, in the map's order.
struct Target {
  std::int64_t to = 0;
  std::vector<std::int64_t> from;
};

/// Targets of one kind can share a bundle: they have the same rows and patterns.
using Kind = std::pair<std::int32_t, std::vector<std::int32_t>>;

/// A range that is only scaled needs no look-ups, so one block takes many of its rows.
constexpr std::int64_t rows_per_plain_task = 4096;

std::map<Kind, std::vector<Target>> targets_by_kind(const SparseMap& map,
                                                    const std::vector<Range>& also) {
  std::vector<Transfer> transfers = map.transfers;
  std::erase_if(transfers,
                [&](const Transfer& one) { return map.patterns[one.pattern].rows == 0; });
  std::ranges::stable_sort(transfers, {}, &Transfer::to);

  std::map<Kind, std::vector<Target>> targets;
  for (auto next = transfers.begin(); next != transfers.end();) {
    Kind kind{map.patterns[next->pattern].rows, {}};
    Target target{.to = next->to};
    for (; next != transfers.end() && next->to == target.to; ++next) {
      kind.second.push_back(next->pattern);
      target.from.push_back(next->from);
    }
    targets[kind].push_back(std::move(target));
  }
  for (const Range& range : also) {
    for (std::int64_t done = 0; done < range.size; done += rows_per_plain_task) {
      const auto rows = static_cast<std::int32_t>(std::min(rows_per_plain_task, range.size - done));
      targets[Kind{rows, {}}].push_back({.to = range.start + done});
    }
  }
  return targets;
}

/// All patterns as one matrix in compressed rows.
struct JoinedPatterns {
  std::vector<std::int64_t> places;  ///< of each pattern in `row_starts`
  std::vector<std::int64_t> row_starts;
  std::vector<std::int32_t> column_indices;
  std::vector<double> weights;
};

JoinedPatterns join(const std::vector<Pattern>& patterns) {
  JoinedPatterns joined;
  for (const Pattern& pattern : patterns) {
    joined.places.push_back(std::ssize(joined.row_starts));
    for (const std::int32_t start : pattern.row_starts) {
      joined.row_starts.push_back(std::ssize(joined.weights) + start);
    }
    joined.column_indices.insert(joined.column_indices.end(), pattern.column_indices.begin(),
                                 pattern.column_indices.end());
    joined.weights.insert(joined.weights.end(), pattern.weights.begin(), pattern.weights.end());
  }
  return joined;
}

}  // namespace

BundledMap::BundledMap(const SparseMap& map, const std::vector<Range>& also, Precision precision,
                       Workspace& workspace)
    : precision_(precision) {
  const JoinedPatterns joined = join(map.patterns);
  std::vector<Task> tasks;
  std::vector<std::int64_t> lists;
  for (const auto& [kind, targets] : targets_by_kind(map, also)) {
    const auto& [rows, patterns] = kind;
    for (std::size_t first = 0; first < targets.size(); first += bundle_size) {
      const auto ranges =
          static_cast<int>(std::min<std::size_t>(bundle_size, targets.size() - first));
      const std::int64_t list_at = std::ssize(lists);
      for (int range = 0; range < ranges; ++range) {
        lists.push_back(targets[first + range].to);
      }
      for (std::size_t transfer = 0; transfer < patterns.size(); ++transfer) {
        lists.push_back(joined.places[patterns[transfer]]);
        for (int range = 0; range < ranges; ++range) {
          lists.push_back(targets[first + range].from[transfer]);
        }
      }
      const std::int64_t step = patterns.empty() ? rows : threads;
      for (std::int64_t row = 0; row < rows; row += step) {
        tasks.push_back(
            {.list_at = list_at,
             .first_row = static_cast<std::int32_t>(row),
             .end_row = static_cast<std::int32_t>(std::min<std::int64_t>(row + step, rows)),
             .ranges = ranges,
             .transfers = static_cast<std::int32_t>(patterns.size())});
      }
    }
  }
  // Tasks that read the same input run together, while it is in the cache.
  std::ranges::stable_sort(tasks, {}, [&](const Task& task) {
    return task.transfers == 0 ? 0 : lists[task.list_at + task.ranges + 1];
  });
  task_count_ = tasks.size();
  tables_ = {.tasks = workspace.copy_of(tasks),
             .lists = workspace.copy_of(lists),
             .row_starts = workspace.copy_of(joined.row_starts),
             .column_indices = workspace.copy_of(joined.column_indices),
             .weights = workspace.copy_of(joined.weights, precision)};
}

}  // namespace cometune::kernels::cuda
