#include "cometune/kernels/ranges.hpp"

#include <algorithm>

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

}  // namespace cometune::kernels
