#include "cometune/kernels/ranges.hpp"

#include <algorithm>
#include <tuple>

namespace cometune::kernels {

std::vector<Range> united(std::vector<Range> ranges) {
  std::sort(ranges.begin(), ranges.end(),
            [](const Range& left, const Range& right) { return left.start < right.start; });
  std::vector<Range> result;
  for (const Range& range : ranges) {
    if (range.size == 0) {
      continue;
    }
    if (result.empty() || end_of(result.back()) < range.start) {
      result.push_back(range);
    } else {
      result.back().size = std::max(result.back().size, end_of(range) - result.back().start);
    }
  }
  return result;
}

std::vector<Range> gaps_between(std::vector<Range> ranges, std::int64_t size) {
  std::vector<Range> gaps;
  std::int64_t position = 0;
  for (const Range& range : united(std::move(ranges))) {
    if (position < range.start) {
      gaps.push_back({position, range.start - position});
    }
    position = end_of(range);
  }
  if (position < size) {
    gaps.push_back({position, size - position});
  }
  return gaps;
}

std::optional<std::pair<std::size_t, std::size_t>> find_partial_overlap(
    const std::vector<Range>& ranges) {
  std::vector<std::tuple<std::int64_t, std::int64_t, std::size_t>> sorted;
  for (std::size_t index = 0; index < ranges.size(); ++index) {
    if (ranges[index].size > 0) {
      sorted.emplace_back(ranges[index].start, end_of(ranges[index]), index);
    }
  }
  std::sort(sorted.begin(), sorted.end());
  for (std::size_t place = 1; place < sorted.size(); ++place) {
    const auto [earlier_start, earlier_end, earlier] = sorted[place - 1];
    const auto [start, end, index] = sorted[place];
    if (start < earlier_end && (start != earlier_start || end != earlier_end)) {
      return std::pair(std::min(earlier, index), std::max(earlier, index));
    }
  }
  return std::nullopt;
}

}  // namespace cometune::kernels
