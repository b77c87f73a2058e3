#include "cometune/solver/monte_carlo/monte_carlo.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cometune/base/stopwatch.hpp"
#include "cometune/solver/monte_carlo/populations.hpp"
#include "cometune/solver/monte_carlo/scores.hpp"
#include "cometune/solver/transport/power_iteration.hpp"

namespace cometune::monte_carlo {
namespace {

constexpr int populations = 16;

/// The phases of a run, in relaxation times. The source first finds its shape with few neutrons.
/// The populations then double in each relaxation time, which is slower than their noise fades.
constexpr double shaping_time = 4;
constexpr double growing_time = 6;
constexpr double counting_time = 10;
constexpr int fewest_counted_generations = 60;

/// Histories of one population in one generation.
constexpr int shaping_size = 512;
constexpr int smallest_counted_size = 1024;
constexpr int largest_size = 1 << 19;
/// Keeping a population at a fixed size biases its source by about relaxation time / size.
constexpr double smallest_size_per_relaxation = 100;

/// Weights of both signs make a population as noisy as a far smaller one, which could die out.
int size_factor(const model::Problem& problem) {
  constexpr int for_signed_series = 16;
  const auto has_signed_series = [](const model::MeshType& type) {
    return std::ranges::any_of(type.materials, &model::Material::signed_series);
  };
  return std::ranges::any_of(problem.types, has_signed_series) ? for_signed_series : 1;
}

struct CountingPlan {
  int size = 0;
  std::int64_t generations_per_half = 0;
};

CountingPlan plan_counting(std::int64_t histories, double relaxation, int factor) {
  const double each = static_cast<double>(histories) / populations;
  const double generations =
      std::max<double>(fewest_counted_generations, counting_time * relaxation);
  const double smallest = std::clamp<double>(factor * smallest_size_per_relaxation * relaxation,
                                             factor * smallest_counted_size, largest_size);
  const double size = std::clamp<double>(each / generations, smallest, largest_size);
  const double per_half = std::ceil(each / size / 2);
  return {static_cast<int>(std::ceil(std::max(smallest, each / (2 * per_half)))),
          static_cast<std::int64_t>(per_half)};
}

class Run {
 public:
  Run(const model::Problem& problem, Device& device, const Settings& settings)
      : problem_(problem),
        settings_(settings),
        size_factor_(size_factor(problem)),
        core_(problem.types, problem.meshes),
        iteration_(core_, device, populations, settings.seed, *settings.comm) {}

  Estimate finish() {
    const CountingPlan plan = settle();
    const bool leads = settings_.comm->leads();
    Scores scores(problem_, core_, leads ? populations : 0);
    count(plan, scores);
    if (leads) {
      scores.finish(estimate_);
    }
    return estimate_;
  }

 private:
  CountingPlan settle() {
    const ScopedTimer timer(estimate_.settling_seconds);
    const double relaxation = shape_source();
    const CountingPlan plan = plan_counting(settings_.histories, relaxation, size_factor_);
    estimate_.populations = populations;
    estimate_.relaxation_generations = relaxation;
    estimate_.settling_generations = settings_.settling_generations.value_or(
        generations() + static_cast<int>(std::ceil(growing_time * relaxation)));
    settings_.reporter.say(fmt::format(
        "Settling the source for {} generations, then counting {} of {} histories each",
        estimate_.settling_generations, 2 * plan.generations_per_half, populations * plan.size));
    grow(plan.size, relaxation);
    return plan;
  }

  /// Returns the relaxation time, which it measures again and again as the source takes shape.
  double shape_source() {
    const Progress progress = settings_.reporter.start("Shaping the source");
    const std::optional<int>& given = settings_.settling_generations;
    double relaxation = given ? *given / (shaping_time + growing_time) : 1;
    for (int next_look = 1; generations() < shaping_time * relaxation;) {
      advance(size_factor_ * shaping_size, false);
      if (!given && generations() == next_look) {
        relaxation = iteration_.relaxation(problem_);
        next_look += 1 + next_look / 8;
      }
      progress(std::min(1.0, generations() / (shaping_time * relaxation)));
    }
    return relaxation;
  }

  void grow(int final_size, double relaxation) {
    const Progress progress = settings_.reporter.start("Growing the populations");
    while (generations() < estimate_.settling_generations) {
      const double share = std::exp2((generations() - estimate_.settling_generations) / relaxation);
      advance(std::max(size_factor_ * shaping_size, static_cast<int>(share * final_size)), false);
      progress(share);
    }
  }

  void count(const CountingPlan& plan, Scores& scores) {
    const ScopedTimer timer(estimate_.seconds);
    const Progress progress = settings_.reporter.start("Counting");
    const std::int64_t take_every = transport::PowerIteration::most_untaken_histories / plan.size;
    const std::int64_t length = plan.generations_per_half;
    for (int half = 0; half < 2; ++half) {
      for (std::int64_t done = 1; done <= length; ++done) {
        advance(plan.size, true);
        if (done % take_every == 0 || done == length) {
          iteration_.hand_in(half, scores);
        }
        progress((half + static_cast<double>(done) / static_cast<double>(length)) / 2);
      }
    }
  }

  void advance(int size, bool counted) {
    estimate_.k_by_generation.push_back(iteration_.advance(size, counted));
    estimate_.histories_by_generation.push_back(populations * size);
    (counted ? estimate_.histories : estimate_.settling_histories) += populations * size;
  }

  int generations() const { return static_cast<int>(estimate_.k_by_generation.size()); }

  const model::Problem& problem_;
  const Settings& settings_;
  int size_factor_;
  transport::CoreTables core_;
  Populations iteration_;
  Estimate estimate_;
};

}  // namespace

Estimate run_monte_carlo(const model::Problem& problem, Device& device, const Settings& settings) {
  return Run(problem, device, settings).finish();
}

}  // namespace cometune::monte_carlo
