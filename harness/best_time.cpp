#include "cometune/harness/best_time.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cometune::harness {
namespace {

constexpr std::size_t block_count = 10;
constexpr std::size_t blocks_in_bound = 5;
constexpr double bound_risk = 0.05;

struct TimedRound {
  double total = 0;
  double yardstick = not_measured;
};

/// Each block's round that lies that far from its fastest to its slowest. The fastest come first.
std::vector<TimedRound> block_quantiles(std::vector<TimedRound> rounds, double share) {
  const std::size_t blocks = std::min(block_count, rounds.size());
  const auto start_of = [&](std::size_t block) {
    return rounds.begin() + static_cast<std::ptrdiff_t>(block * rounds.size() / blocks);
  };
  std::vector<TimedRound> chosen;
  chosen.reserve(blocks);
  for (std::size_t block = 0; block < blocks; ++block) {
    const auto first = start_of(block);
    const auto end = start_of(block + 1);
    const auto place = first + static_cast<std::ptrdiff_t>(share * (end - first));
    std::ranges::nth_element(first, place, end, {}, &TimedRound::total);
    chosen.push_back(*place);
  }
  std::ranges::sort(chosen, {}, &TimedRound::total);
  return chosen;
}

}  // namespace

double yardstick_limit(std::vector<double> yardsticks) {
  if (yardsticks.empty()) {
    return unlimited;
  }
  std::ranges::sort(yardsticks);
  return 1.1 * yardsticks[std::min(blocks_in_bound, yardsticks.size()) - 1];
}

BestTime estimate_best_time(const Rounds& rounds, std::int64_t applications_per_update) {
  BestTime best;
  std::vector<TimedRound> undisturbed;
  std::vector<double> totals;
  const double limit = yardstick_limit(rounds.yardsticks);
  for (std::size_t round = 0; round < rounds.applications.size(); ++round) {
    const double total = rounds.total(round, applications_per_update);
    best.fastest = std::fmin(best.fastest, total);
    const double yardstick = rounds.yardsticks.empty() ? not_measured : rounds.yardsticks.at(round);
    if (!rounds.disturbed.contains(round) && !std::isgreater(yardstick, limit)) {
      undisturbed.push_back({total, yardstick});
      totals.push_back(total);
    }
  }
  if (undisturbed.empty()) {
    return best;
  }
  std::ranges::sort(totals);
  best.median = median(totals);
  best.mean = std::reduce(totals.begin(), totals.end()) / static_cast<double>(totals.size());
  best.upper_quartile = totals[3 * totals.size() / 4];
  best.slowest = totals.back();

  for (const TimedRound& round : block_quantiles(undisturbed, 0.5)) {
    best.block_medians.push_back(round.total);
  }
  std::vector<TimedRound> minima = block_quantiles(undisturbed, 0);
  minima.resize(std::min(minima.size(), blocks_in_bound));
  for (const TimedRound& round : minima) {
    best.yardstick = {std::fmin(best.yardstick.low, round.yardstick),
                      std::fmax(best.yardstick.high, round.yardstick)};
  }
  best.fastest = minima.front().total;
  best.bounds.high = best.fastest;
  if (minima.size() > 1) {
    const double reach = std::pow(bound_risk, -1 / static_cast<double>(minima.size() - 1)) - 1;
    best.bounds.low = best.fastest * std::pow(best.fastest / minima.back().total, reach);
  }
  return best;
}

}  // namespace cometune::harness
