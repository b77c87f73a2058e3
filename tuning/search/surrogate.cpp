#include "cometune/tuning/search/surrogate.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace cometune::tuning {
namespace {

// Prior standard deviations, in natural logarithms of a time.
constexpr double offset_deviation = 0.6;
constexpr double slope_deviation = 0.4;
constexpr double single_knob_deviation = 0.25;
constexpr double joint_deviation = 0.15;
constexpr double noise_deviation = 0.02;

constexpr double likeness_of_labels = 0.4;

/// How many observations the prior's own scale is worth.
constexpr double prior_weight = 6;

/// Beyond this many, an observation only settles its own point, which bounds time and memory.
constexpr std::size_t most_observations = 600;

double square(double value) {
  return value * value;
}

}  // namespace

Surrogate::Surrogate(std::span<const Point> points) : means_(points.size()) {
  std::map<std::string, std::set<profiles::KnobValue>> knobs;
  for (const Point& point : points) {
    predictions_.push_back(std::log(std::max(point.predicted_seconds, 1e-9)));
    for (const auto& [name, value] : point.configuration.settings) {
      knobs[name].insert(value);
    }
  }
  const double least = std::ranges::min(predictions_);
  for (double& prediction : predictions_) {
    prediction -= least;
  }

  for (const auto& [name, values] : knobs) {
    if (values.size() < 2) {
      continue;
    }
    Axis& axis = axes_.emplace_back(Axis{values.size()});
    const bool ordered = std::holds_alternative<std::int64_t>(*values.begin());
    const double reach = 0.5 + 0.4 * values.size();
    for (int first = 0; first < std::ssize(values); ++first) {
      for (int second = 0; second < std::ssize(values); ++second) {
        // Matérn's kernel of order 3/2, over the values' ranks.
        const double apart = std::sqrt(3.0) * std::abs(first - second) / reach;
        axis.likeness.push_back(ordered || first == second ? (1 + apart) * std::exp(-apart)
                                                           : likeness_of_labels);
      }
    }
    for (const Point& point : points) {
      const auto setting = point.configuration.settings.find(name);
      axis.value_of.push_back(setting == point.configuration.settings.end()
                                  ? 0
                                  : std::distance(values.begin(), values.find(setting->second)));
    }
  }
  for (std::size_t point = 0; point < points.size(); ++point) {
    variances_.push_back(covariance(point, point));
  }
}

double Surrogate::covariance(std::size_t first, std::size_t second) const {
  double sum = 0;
  double product = 1;
  for (const Axis& axis : axes_) {
    const double likeness =
        axis.likeness[axis.value_of[first] * axis.values + axis.value_of[second]];
    sum += likeness / axes_.size();
    product *= likeness;
  }
  return square(offset_deviation) +
         square(slope_deviation) * predictions_[first] * predictions_[second] +
         square(single_knob_deviation) * sum + square(joint_deviation) * product;
}

void Surrogate::observe(std::size_t point, double error) {
  if (factors_.size() == most_observations) {
    means_[point] = error;
    return;
  }
  std::vector<double> factor(means_.size());
  for (std::size_t other = 0; other < factor.size(); ++other) {
    factor[other] = covariance(point, other);
  }
  for (const std::vector<double>& earlier : factors_) {
    const double weight = earlier[point];
    for (std::size_t other = 0; other < factor.size(); ++other) {
      factor[other] -= weight * earlier[other];
    }
  }
  const double pivot = std::sqrt(std::max(factor[point], 0.0) + square(noise_deviation));
  const double standard_score = (error - means_[point]) / pivot;
  for (std::size_t other = 0; other < factor.size(); ++other) {
    factor[other] /= pivot;
    means_[other] += factor[other] * standard_score;
    variances_[other] -= square(factor[other]);
  }
  surprise_ += square(standard_score);
  factors_.push_back(std::move(factor));
}

double Surrogate::deviation(std::size_t point) const {
  // A variant that keeps surprising the process is trusted less everywhere.
  const double scale = (prior_weight + surprise_) / (prior_weight + factors_.size());
  return std::sqrt(scale * std::max(variances_[point], 1e-8));
}

}  // namespace cometune::tuning
