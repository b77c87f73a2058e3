#include "cometune/harness/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cometune/kernels/error.hpp"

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

/// For each u, the chance that the Mann-Whitney statistic is at most u when nothing has changed.
/// It is exact, because the normal approximation finds no change at all in three slow rounds.
std::vector<double> rank_distribution(std::size_t first_count, std::size_t second_count) {
  const auto [fewer, more] = std::minmax(first_count, second_count);
  // The chances are the coefficients of the product over i of (1 − q^(more + i)) / (1 − q^i).
  std::vector<double> chances(fewer * more + 1);
  chances[0] = 1;
  for (std::size_t factor = 1; factor <= fewer; ++factor) {
    for (std::size_t power = chances.size() - 1; power >= more + factor; --power) {
      chances[power] -= chances[power - more - factor];
    }
    for (std::size_t power = factor; power < chances.size(); ++power) {
      chances[power] += chances[power - factor];
    }
  }
  std::partial_sum(chances.begin(), chances.end(), chances.begin());
  const double orderings = chances.back();
  for (double& chance : chances) {
    chance /= orderings;
  }
  return chances;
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

Comparison compare_times(const std::vector<double>& old_times, const std::vector<double>& new_times,
                         double threshold) {
  std::vector<double> ratios;
  double statistic = 0;
  for (const double before : old_times) {
    for (const double after : new_times) {
      ratios.push_back(after / before);
      statistic += after > before ? 1 : after == before ? 0.5 : 0;
    }
  }
  std::ranges::sort(ratios);
  Comparison result{.ratio = median(ratios)};

  // Rounding a tie's half towards the middle errs on the side of no change.
  const std::vector<double> at_most = rank_distribution(old_times.size(), new_times.size());
  const double extreme = std::ceil(std::min(statistic, ratios.size() - statistic));
  result.p_value = std::min(1.0, 2 * at_most[static_cast<std::size_t>(extreme)]);

  const auto outside = std::ranges::upper_bound(at_most, 0.025) - at_most.begin() - 1;
  const std::size_t cut = outside > 0 ? outside : 0;
  result.interval = {ratios[cut], ratios[ratios.size() - 1 - cut]};

  const double limit = 1 + threshold;
  if (result.p_value < 0.01 && result.ratio > limit) {
    result.verdict = Verdict::slower;
  } else if (result.p_value < 0.01 && result.ratio < 1 / limit) {
    result.verdict = Verdict::faster;
  } else if (outside >= 0 && result.interval.low >= 1 / limit && result.interval.high <= limit) {
    result.verdict = Verdict::same;
  }
  return result;
}

std::string_view name_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::faster:
      return "faster";
    case Verdict::slower:
      return "slower";
    case Verdict::same:
      return "same";
    case Verdict::cannot_tell:
      break;
  }
  return "cannot tell";
}

}  // namespace cometune::harness
