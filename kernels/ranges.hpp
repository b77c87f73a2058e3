#pragma once

#include <cstdint>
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

}  // namespace cometune::kernels
