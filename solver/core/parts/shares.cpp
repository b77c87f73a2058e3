#include "cometune/solver/core/parts/shares.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cometune::core {
namespace {

constexpr int equal_parts = 1000;

/// A rank must keep enough work to show that it has become fast again.
constexpr int fewest_parts = 100;

/// A shorter run times its preparations, not its histories.
constexpr double least_seconds = 0.02;

}  // namespace

Shares::Shares(int ranks) : parts_(ranks, equal_parts) {}

response::Share Shares::of(int rank) const {
  return {.index = std::reduce(parts_.begin(), parts_.begin() + rank),
          .takers = std::reduce(parts_.begin(), parts_.end()),
          .places = parts_[rank]};
}

void Shares::learn(const std::vector<double>& seconds) {
  if (std::ranges::max(seconds) < least_seconds || std::ranges::min(seconds) <= 0) {
    return;
  }
  std::vector<double> speeds(parts_.size());
  for (std::size_t rank = 0; rank < parts_.size(); ++rank) {
    speeds[rank] = parts_[rank] / seconds[rank];
  }
  const double mean =
      std::reduce(speeds.begin(), speeds.end()) / static_cast<double>(speeds.size());
  for (std::size_t rank = 0; rank < parts_.size(); ++rank) {
    // Only halfway, since one run may have been disturbed.
    const double parts = std::midpoint<double>(parts_[rank], equal_parts * speeds[rank] / mean);
    parts_[rank] = std::max(fewest_parts, static_cast<int>(std::lround(parts)));
  }
}

}  // namespace cometune::core
