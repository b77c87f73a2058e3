#include "cometune/solver/target/monotone_cubic.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <vector>

namespace cometune::target {
namespace {

TEST(MonotoneCubic, FollowsAQuarterWave) {
  const auto wave = [](double share) { return std::sin(share * std::numbers::pi / 2); };
  std::vector<double> values;
  for (int node = 0; node <= 8; ++node) {
    values.push_back(wave(node / 8.0));
  }
  for (int point = 0; point <= 100; ++point) {
    EXPECT_NEAR(monotone_cubic(values, point / 100.0), wave(point / 100.0), 2e-3);
  }
}

TEST(MonotoneCubic, NeverFallsBetweenValuesThatRise) {
  const std::vector<double> values{0, 0.001, 0.002, 5, 5, 9, 9.01};
  for (int point = 1; point <= 600; ++point) {
    EXPECT_GE(monotone_cubic(values, point / 600.0), monotone_cubic(values, (point - 1) / 600.0));
  }
}

}  // namespace
}  // namespace cometune::target
