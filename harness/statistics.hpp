#pragma once

#include <string_view>
#include <vector>

#include "cometune/harness/measurement.hpp"

namespace cometune::harness {

struct Interval {
  double low = 0;
  double high = 0;
};

/// Needs at least one sample.
double median(std::vector<double> samples);

/// The median's 95% confidence interval, from order statistics, so for any distribution. Fewer
/// than 6 samples cannot give one: their whole range stands in.
Interval median_interval(std::vector<double> samples);

/// Whether the rule is content with these samples, which took `elapsed` seconds.
bool is_enough(const StoppingRule& rule, const std::vector<double>& samples, double elapsed);

enum class Verdict { faster, slower, same, cannot_tell };

struct Comparison {
  Verdict verdict = Verdict::cannot_tell;
  double ratio = 1;    ///< new time over old: the median over all pairs (Hodges and Lehmann)
  Interval interval;   ///< of the ratio, at 95%
  double p_value = 1;  ///< two-sided, of the exact Mann-Whitney rank test
};

/// Faster or slower if the rank test says so at the 1% level and the ratio is further from 1 than
/// `threshold`; the same if the ratio's whole interval is within the threshold. Times are positive.
Comparison compare_times(const std::vector<double>& old_times, const std::vector<double>& new_times,
                         double threshold);

std::string_view name_of(Verdict verdict);

}  // namespace cometune::harness
