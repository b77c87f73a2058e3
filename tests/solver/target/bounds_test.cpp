#include "cometune/solver/results/bounds.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace cometune::results {
namespace {

Powers powers_with(const std::vector<double>& slices) {
  return {.slices = slices,
          .may_peak = std::vector(slices.size(), true),
          .highest = {.power = std::ranges::max(slices)}};
}

TEST(Bounds, StudentsFactorIsThatOfTheTables) {
  EXPECT_NEAR(student_factor(8), 2.365, 1e-3);
  EXPECT_NEAR(student_factor(16), 2.131, 1e-3);
  EXPECT_NEAR(student_factor(121), 1.980, 1e-3);
}

TEST(Bounds, ALonePeakHasItsOwnNoiseAndError) {
  const auto bound =
      highest_pin_bound(powers_with({1, 2}), std::vector{0.01, 0.01}, 16, std::vector{0.03, 0.005});
  EXPECT_NEAR(bound.value(), 2.131 * 0.01 + 0.005, 1e-5);
}

TEST(Bounds, TheLuckiestOfManyEqualPinsStillReachesTheTruth) {
  constexpr int pins = 300;
  constexpr double sigma = 0.01;
  std::mt19937 random(1);
  std::normal_distribution<double> noisy(1, sigma);
  int held = 0;
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<double> slices(pins);
    std::ranges::generate(slices, [&] { return noisy(random); });
    const Powers powers = powers_with(slices);
    const double bound =
        highest_pin_bound(powers, std::vector(pins, sigma), 16, std::vector(pins, 0.0)).value();
    held += int{1 >= powers.highest.power * (1 - bound)};
    EXPECT_LT(bound, 5 * sigma);
  }
  EXPECT_GE(held, 95);
}

}  // namespace
}  // namespace cometune::results
