// Cuts a sparse map into the tasks of the staged kernel.
#include "cometune/kernels/cuda/staged_map.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <span>

#include "cometune/kernels/cuda/rates.hpp"

namespace cometune::kernels::cuda {
namespace {

constexpr int largest_index = std::numeric_limits<std::uint16_t>::max();
constexpr int parts_per_plain_task = 32;

/// The start and size of the input range that a transfer reads.
std::pair<std::int64_t, std::int32_t> source_of(const SparseMap& map, const Transfer& transfer) {
  return {transfer.from, map.patterns[transfer.pattern].columns};
}

/// Calls use(start, size, transfers) for each input range, in order.
template <class Use>
void for_each_source(const SparseMap& map, Use&& use) {
  const auto source = [&](const Transfer& transfer) { return source_of(map, transfer); };
  std::vector<Transfer> transfers = map.transfers;
  std::ranges::stable_sort(transfers, {}, source);
  for (auto first = transfers.begin(); first != transfers.end();) {
    const auto last = std::find_if(first, transfers.end(), [&](const Transfer& transfer) {
      return source(transfer) != source(*first);
    });
    use(first->from, source(*first).second, std::span<const Transfer>(first, last));
    first = last;
  }
}

/// Sorted, and with a zero for the padding.
std::vector<double> distinct_weights(const SparseMap& map) {
  std::set<double> weights{0};
  for (const Pattern& pattern : map.patterns) {
    weights.insert(pattern.weights.begin(), pattern.weights.end());
  }
  return {weights.begin(), weights.end()};
}

int quads_per_row(const Pattern& pattern) {
  int longest = 0;
  for (int row = 0; row < pattern.rows; ++row) {
    longest = std::max(longest, pattern.row_starts[row + 1] - pattern.row_starts[row]);
  }
  return divide_up(longest, 4);
}

void append_quads(std::vector<StagedMap::Quad>& quads, const Pattern& pattern,
                  const std::vector<double>& weights) {
  const int slots = 4 * quads_per_row(pattern);
  for (int row = 0; row < pattern.rows; ++row) {
    for (int slot = 0; slot < slots; ++slot) {
      if (slot % 4 == 0) {
        quads.emplace_back();
      }
      const int entry = pattern.row_starts[row] + slot;
      const bool present = entry < pattern.row_starts[row + 1];
      const double weight = present ? pattern.weights[entry] : 0;
      quads.back().columns[slot % 4] = present ? pattern.column_indices[entry] : pattern.columns;
      quads.back().weights[slot % 4] = std::ranges::lower_bound(weights, weight) - weights.begin();
    }
  }
}

void append_parts(std::vector<StagedMap::Part>& parts, StagedMap::Part rest) {
  for (; rest.rows > 0; rest.rows -= StagedMap::rows_per_part) {
    parts.push_back(rest);
    parts.back().rows = std::min(rest.rows, StagedMap::rows_per_part);
    rest.to += StagedMap::rows_per_part;
    rest.quads_at += std::int64_t{StagedMap::rows_per_part} * rest.quads_per_row;
  }
}

}  // namespace

bool StagedMap::suits(const SparseMap& map, const Request& request) {
  std::int64_t most_columns = 0;
  for (const Pattern& pattern : map.patterns) {
    const std::int64_t quads = std::int64_t{pattern.rows} * quads_per_row(pattern);
    if (pattern.columns >= largest_index || quads > pattern.rows + std::ssize(pattern.weights)) {
      return false;
    }
    most_columns = std::max<std::int64_t>(most_columns, pattern.columns);
  }
  std::vector<std::int64_t> targets;
  std::int64_t written = 0;
  for (const Transfer& transfer : map.transfers) {
    targets.push_back(transfer.to);
    written += map.patterns[transfer.pattern].rows;
  }
  std::ranges::sort(targets);
  if (std::ranges::adjacent_find(targets) != targets.end()) {
    return false;
  }
  std::int64_t sources = 0;
  std::int64_t staged = 0;
  std::int64_t most_parts = parts_per_plain_task;
  for_each_source(map, [&](std::int64_t /*from*/, std::int32_t columns, auto transfers) {
    ++sources;
    staged += columns;
    std::int64_t parts = 0;
    for (const Transfer& transfer : transfers) {
      parts += divide_up(map.patterns[transfer.pattern].rows, rows_per_part);
    }
    most_parts = std::max(most_parts, parts);
  });
  const std::size_t shared_bytes =
      parts_offset(most_columns, bytes_per_number(request.precision())) + most_parts * sizeof(Part);
  return sources > 0 && shared_bytes <= request.device().info().shared_bytes_per_block &&
         written >= std::max(staged / 4, sources * rows_per_part) &&
         std::ssize(distinct_weights(map)) <= largest_index;
}

StagedMap::StagedMap(const SparseMap& map, const std::vector<Range>& also, Precision precision,
                     Workspace& workspace)
    : precision_(precision) {
  const std::vector<double> weights = distinct_weights(map);
  std::vector<Quad> quads;
  std::vector<Part> patterns;  // each as if it were one part
  for (const Pattern& pattern : map.patterns) {
    patterns.push_back({0, std::ssize(quads), pattern.rows, quads_per_row(pattern)});
    append_quads(quads, pattern, weights);
  }

  std::vector<Task> tasks;
  std::vector<Part> parts;
  const auto end_task = [&](std::int64_t from, std::int32_t columns) {
    const std::int64_t first = tasks.empty() ? 0 : tasks.back().parts_at + tasks.back().parts;
    tasks.push_back({from, first, columns, static_cast<std::int32_t>(std::ssize(parts) - first)});
    most_columns_ = std::max(most_columns_, columns);
    most_parts_ = std::max(most_parts_, tasks.back().parts);
  };
  for_each_source(map, [&](std::int64_t from, std::int32_t columns, auto transfers) {
    for (const Transfer& transfer : transfers) {
      Part whole = patterns[transfer.pattern];
      whole.to = transfer.to;
      append_parts(parts, whole);
    }
    end_task(from, columns);
  });
  constexpr std::int64_t step = std::int64_t{rows_per_part} * parts_per_plain_task;
  for (const Range& range : also) {
    for (std::int64_t done = 0; done < range.size; done += step) {
      append_parts(parts, {.to = range.start + done,
                           .rows = static_cast<std::int32_t>(std::min(step, range.size - done))});
      end_task(0, 0);
    }
  }
  task_count_ = tasks.size();
  tables_ = {.tasks = workspace.copy_of(tasks),
             .parts = workspace.copy_of(parts),
             .quads = workspace.copy_of(quads),
             .weights = workspace.copy_of(weights, precision)};
}

}  // namespace cometune::kernels::cuda
