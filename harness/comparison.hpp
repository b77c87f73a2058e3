#pragma once

#include "cometune/harness/best_time.hpp"

namespace cometune::harness {

enum class Verdict {
  faster,
  same,
  not_slower,  ///< either of the two above
  slower,
  erratic,  ///< as fast at its best, but it stalls often or long
  undecided,
};

struct Comparison {
  Verdict verdict = Verdict::undecided;
  double ratio = not_measured;      ///< the new run's fastest time over the old one's
  Interval interval{0, unlimited};  ///< of the true ratio; each end holds with 95% confidence
  double machine_ratio = 1;         ///< the new run's yardstick over the old one's
};

/// Compares two runs of one plan. `threshold` is the relative change that is tolerated.
///
/// A change in the machine's speed, m, passes wholly to a plan that is bound by arithmetic and
/// hardly to one that is bound by memory. A shared core can cost a plan more than m. So
///
///     new.low / old.high / w(m) ≤ ratio ≤ new.high / old.low · w(1 / m),
///
/// where w(m) is max(m, 2) if m is beyond the threshold, and otherwise max(m, 1).
Comparison compare_times(const BestTime& before, const BestTime& after, double threshold);

}  // namespace cometune::harness
