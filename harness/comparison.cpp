#include "cometune/harness/comparison.hpp"

#include <algorithm>
#include <cmath>

namespace cometune::harness {
namespace {

/// The most by which the machine may have made the second run slower than the first.
double machines_part(const BestTime& first, const BestTime& second) {
  const double ratio = second.yardstick.high / first.yardstick.low;
  return std::fmax(ratio * ratio, 1.0);
}

Verdict verdict_on(const Interval& ratio, double limit) {
  if (ratio.low > limit) {
    return Verdict::slower;
  }
  if (ratio.high > limit) {
    return Verdict::undecided;
  }
  if (ratio.high < 1 / limit) {
    return Verdict::faster;
  }
  return ratio.low >= 1 / limit ? Verdict::same : Verdict::not_slower;
}

/// A plan that stalls often or long would look like interference, which the intervals leave out.
Verdict verdict_on(const Interval& ratio, const BestTime& before, const BestTime& after,
                   double limit) {
  const bool stalls =
      after.median > limit * before.upper_quartile || after.mean > limit * before.slowest;
  return ratio.high <= limit && stalls ? Verdict::erratic : verdict_on(ratio, limit);
}

}  // namespace

Comparison compare_times(const BestTime& before, const BestTime& after, double threshold) {
  Comparison result{.ratio = after.fastest / before.fastest};
  if (std::isfinite(after.yardstick.high / before.yardstick.high)) {
    result.machine_ratio = after.yardstick.high / before.yardstick.high;
  }
  const double limit = 1 + threshold;
  result.interval.low = after.bounds.low / before.bounds.high / machines_part(before, after);
  if (before.bounds.low > 0) {
    result.interval.high = after.bounds.high / before.bounds.low * machines_part(after, before);
  }

  result.verdict = verdict_on(result.interval, before, after, limit);
  return result;
}

Comparison compare_steady_times(const BestTime& before, const BestTime& after, double threshold) {
  std::vector<double> ratios;
  for (const double old_time : before.block_medians) {
    for (const double new_time : after.block_medians) {
      ratios.push_back(new_time / old_time);
    }
  }
  std::ranges::sort(ratios);
  const auto pairs = static_cast<double>(ratios.size());
  const double blocks = before.block_medians.size() + after.block_medians.size();
  const auto places =
      static_cast<std::ptrdiff_t>(pairs / 2 - 1.645 * std::sqrt(pairs * (blocks + 1) / 12));
  if (places < 1) {
    return {};
  }
  const Interval interval{ratios[places - 1], ratios[ratios.size() - places]};
  return {verdict_on(interval, before, after, 1 + threshold), median(ratios), interval};
}

}  // namespace cometune::harness
