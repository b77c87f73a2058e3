#pragma once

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

}  // namespace cometune::harness
