// The default strategy: Bayesian optimisation that starts from the cost model, not from nothing.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include "cometune/tuning/search/strategy.hpp"
#include "cometune/tuning/search/surrogate.hpp"

namespace cometune::tuning {
namespace {

/// The search ends when no point is expected to gain this share of the best score, and none is
/// expected to come this near to it: a smooth model cannot see a lucky tile size coming.
constexpr double least_worthwhile_gain = 1e-5;
constexpr double near_miss = 0.1;

/// A failure counts as this much worse, in ln(score), than what was expected there or than the
/// best, which steers the search away from its neighbours.
constexpr double failure_penalty = 0.3;

/// A cost model can be far off for one variant, which no other's results reveal. So after these
/// first tries, each variant that it puts within this factor of the fastest gets one.
constexpr int first_tries = 6;
constexpr double widest_model_error = 10;

/// The mean of max(0, gain) for a normally distributed gain.
double expected_improvement(double mean, double deviation) {
  const double z = mean / deviation;
  return 0.5 * mean * std::erfc(-z / std::numbers::sqrt2) +
         deviation * std::exp(-0.5 * z * z) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
}

class Guided final : public Strategy {
 public:
  Guided(const Space& space, std::uint64_t seed) : space_(space), taken_(space.size()) {
    for (std::size_t first = 0, last = 0; first < space.size(); first = last) {
      while (last < space.size() &&
             space[last].configuration.kernel == space[first].configuration.kernel) {
        ++last;
      }
      sections_.push_back({first, last, Surrogate(std::span(space).subspan(first, last - first))});
    }
    // Cost models tie often; the seed settles which of such points goes first.
    std::mt19937_64 random(seed);
    for (const Point& point : space) {
      predictions_.push_back(std::log(std::max(point.predicted_seconds, 1e-9)));
      tie_breakers_.push_back(1 + 1e-3 * std::generate_canonical<double, 32>(random));
    }
  }

  std::optional<std::size_t> propose() override {
    const double target = std::isfinite(best_) || space_.empty()
                              ? best_
                              : std::ranges::min(predictions_) + shift_.value_or(0);
    // Until something has worked, any point is worth a try.
    const double least_gain = std::isfinite(best_) ? least_worthwhile_gain : -1;
    double best_gain = -1;
    std::optional<std::size_t> choice;
    for (const Section& section : sections_) {
      const std::optional<std::size_t> guess = untried_default(section);
      for (std::size_t point = section.first; point < section.last; ++point) {
        if (taken_[point]) {
          continue;
        }
        const double gain =
            tie_breakers_[point] *
            expected_improvement(target - expectation(section, point),
                                 section.surrogate.deviation(point - section.first));
        if (gain > best_gain &&
            (gain > least_gain || expectation(section, point) < target + near_miss)) {
          best_gain = gain;
          choice = guess.value_or(point);
        }
      }
    }
    if (!choice || tries_ >= first_tries) {
      const std::optional<std::size_t> overlooked = overlooked_default();
      choice = overlooked ? overlooked : choice;
    }
    if (choice) {
      taken_[*choice] = true;
    }
    return choice;
  }

  void tell(std::size_t point, double score) override {
    taken_[point] = true;
    ++tries_;
    Section& section = *std::ranges::find_if(
        sections_, [point](const Section& candidate) { return point < candidate.last; });
    double level = std::log(std::max(score, 1e-12));
    if (std::isfinite(level)) {
      shift_ = shift_.value_or(level - predictions_[point]);
      best_ = std::min(best_, level);
    } else {
      level = expectation(section, point);
      level = failure_penalty + (std::isfinite(best_) ? std::max(level, best_) : level);
    }
    section.surrogate.observe(point - section.first,
                              level - predictions_[point] - shift_.value_or(0));
  }

 private:
  /// The points of one variant, which lie together in a space.
  struct Section {
    std::size_t first;
    std::size_t last;
    Surrogate surrogate;
  };

  double expectation(const Section& section, std::size_t point) const {
    return predictions_[point] + shift_.value_or(0) + section.surrogate.mean(point - section.first);
  }

  /// A variant's author knows things that its cost model does not, so its default goes first.
  std::optional<std::size_t> untried_default(const Section& section) const {
    for (std::size_t point = section.first; point < section.last; ++point) {
      if (space_[point].is_default && !taken_[point]) {
        return point;
      }
    }
    return std::nullopt;
  }

  std::optional<std::size_t> overlooked_default() const {
    std::optional<std::size_t> first;
    for (const Section& section : sections_) {
      const std::optional<std::size_t> point = untried_default(section);
      if (point && (!first || predictions_[*point] < predictions_[*first])) {
        first = point;
      }
    }
    const bool is_plausible = first && predictions_[*first] < std::ranges::min(predictions_) +
                                                                  std::log(widest_model_error);
    return is_plausible ? first : std::nullopt;
  }

  const Space& space_;
  int tries_ = 0;
  std::vector<bool> taken_;
  std::vector<Section> sections_;
  std::vector<double> predictions_;
  std::vector<double> tie_breakers_;
  double best_ = std::numeric_limits<double>::infinity();
  /// The first result's ln(score / predicted): it sets the scale of all variants, and turns
  /// predicted seconds into joules when energy is the objective.
  std::optional<double> shift_;
};

}  // namespace

std::unique_ptr<Strategy> make_guided_strategy(const Space& space, std::uint64_t seed) {
  return std::make_unique<Guided>(space, seed);
}

}  // namespace cometune::tuning
