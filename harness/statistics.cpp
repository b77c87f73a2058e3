#include "cometune/harness/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <map>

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

/// The standard deviation of the Mann-Whitney statistic when nothing has changed, with ties.
double rank_deviation(const std::vector<double>& first, const std::vector<double>& second) {
  std::map<double, double> repeats;
  for (const auto* times : {&first, &second}) {
    for (const double time : *times) {
      ++repeats[time];
    }
  }
  double ties = 0;
  for (const auto& [time, count] : repeats) {
    ties += count * (count * count - 1);
  }
  const double all = first.size() + second.size();
  return std::sqrt(first.size() * second.size() / 12.0 * (all + 1 - ties / (all * (all - 1))));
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

  // The normal approximation, with its continuity correction.
  const double middle = ratios.size() / 2.0;
  const double deviation = rank_deviation(old_times, new_times);
  const double excess = std::max(0.0, std::abs(statistic - middle) - 0.5);
  result.p_value = deviation > 0 ? std::erfc(excess / deviation / std::sqrt(2.0)) : 1;

  const double untied = std::sqrt(middle * (old_times.size() + new_times.size() + 1) / 6);
  const double outside = std::floor(middle - 1.96 * untied - 0.5);
  const auto cut = static_cast<std::size_t>(std::max(outside, 0.0));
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
