#include "cometune/harness/statistics.hpp"

#include <algorithm>
#include <cmath>

#include "cometune/base/error.hpp"

namespace cometune::harness {
namespace {

constexpr int least_samples_for_interval = 6;

/// How many samples can be cut from each end while the rest still hold the median with 95%
/// confidence: the number of samples below the median is binomial.
std::size_t samples_outside_interval(std::size_t count) {
  double log_probability = -std::log(2.0) * count;
  double tail = std::exp(log_probability);
  std::size_t outside = 0;
  while (outside < count / 2) {
    log_probability += std::log(static_cast<double>(count - outside) / (outside + 1.0));
    tail += std::exp(log_probability);
    if (tail > 0.025) {
      break;
    }
    ++outside;
  }
  return outside;
}

}  // namespace

double median(std::vector<double> samples) {
  COMETUNE_ASSERT(!samples.empty());
  std::ranges::sort(samples);
  return (samples[(samples.size() - 1) / 2] + samples[samples.size() / 2]) / 2;
}

Interval median_interval(std::vector<double> samples) {
  COMETUNE_ASSERT(!samples.empty());
  std::ranges::sort(samples);
  const std::size_t outside = samples_outside_interval(samples.size());
  return {samples[outside], samples[samples.size() - 1 - outside]};
}

bool is_enough(const StoppingRule& rule, const std::vector<double>& samples, double elapsed) {
  const int count = static_cast<int>(samples.size());
  if (count < std::max(rule.least_samples, 1)) {
    return false;
  }
  if (count >= rule.most_samples || elapsed >= rule.seconds) {
    return true;
  }
  const Interval interval = median_interval(samples);
  return count >= least_samples_for_interval &&
         interval.high - interval.low <= 2 * rule.tolerance * median(samples);
}

}  // namespace cometune::harness
