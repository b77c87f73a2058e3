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
/// hardly to one that is bound by memory. On a shared core the yardstick loses only issue slots,
/// and a plan may lose as much again in the caches and the vector units. So
///
///     new.low / old.high / w(m) ≤ ratio ≤ new.high / old.low · w(1 / m),
///
/// where w(m) = max(m², 1), and m is taken each time from the yardsticks that make w largest.
Comparison compare_times(const BestTime& before, const BestTime& after, double threshold);

/// The same for a GPU at its power cap. That is fastest before the cap lowers its clock, and never
/// again, so its steady times are compared: the m and n medians of the two runs' blocks. The ratio
/// is the median of the m n ratios between them. By Mann and Whitney's rank test, its bounds lie
///
///     m n / 2 − 1.645 √(m n (m + n + 1) / 12)
///
/// places from either end of those.
Comparison compare_steady_times(const BestTime& before, const BestTime& after, double threshold);

}  // namespace cometune::harness
