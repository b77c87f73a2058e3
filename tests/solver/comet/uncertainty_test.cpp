#include <gtest/gtest.h>

#include <cmath>

#include "cometune/solver/results/results.hpp"
#include "cometune/solver/transport/pilot.hpp"
#include "solver/sample_cores.hpp"

namespace cometune::comet {
namespace {

/// The scatter of some runs' values, beside the standard deviation that they state.
class Scatter {
 public:
  void add(double value, double sigma) {
    ++count_;
    sum_ += value;
    squares_ += value * value;
    stated_ += sigma * sigma;
  }

  double over_stated() const {
    return std::sqrt((squares_ - sum_ * sum_ / count_) / (count_ - 1) / (stated_ / count_));
  }

 private:
  int count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
  double stated_ = 0;
};

TEST(Uncertainty, TheStatedSigmasAreTheScatterOverSeeds) {
  const model::Problem problem = testing::sample_problem(
      "{shape: square, pitch: 4, legend: {F: fuel, C: corner, W: water},"
      " map: [F F F C W, F F C F W, F C F F W], boundary: {east: vacuum, sides: reflective}}",
      {2, 1});
  const double k = transport::pilot_core(problem).k;
  SolveSettings settings = testing::sample_settings();
  settings.power_sigma = true;
  Scatter of_k;
  std::vector<Scatter> of_pins(12);
  for (int seed = 0; seed < 60; ++seed) {
    const Solution solution = testing::solve_core(
        problem, testing::sample_library(problem, k, 20'000, seed), settings, k);
    of_k.add(solution.k, solution.k_sigma);
    const results::Powers powers = powers_of(problem, solution.rates, &*solution.noise);
    for (std::size_t pin = 0; pin < of_pins.size(); ++pin) {
      of_pins[pin].add(powers.pins.at(pin).power, powers.pins.at(pin).sigma);
    }
  }
  EXPECT_NEAR(of_k.over_stated(), 1, 0.3);
  for (const Scatter& pin : of_pins) {
    EXPECT_NEAR(pin.over_stated(), 1, 0.3);
  }
}

}  // namespace
}  // namespace cometune::comet
