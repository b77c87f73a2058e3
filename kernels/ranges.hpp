#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "cometune/kernels/schedule.hpp"

namespace cometune::kernels {

constexpr std::int64_t end_of(const Range& range) {
  return range.start + range.size;
}

/// The same positions as sorted ranges that neither overlap nor touch.
std::vector<Range> united(std::vector<Range> ranges);

/// The parts of [0, size) that no range covers, sorted.
std::vector<Range> gaps_between(std::vector<Range> ranges, std::int64_t size);

/// The indices, lower first, of two ranges that overlap without being the same, if there are any.
std::optional<std::pair<std::size_t, std::size_t>> find_partial_overlap(
    const std::vector<Range>& ranges);

}  // namespace cometune::kernels
