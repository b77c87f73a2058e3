#include "cometune/tuning/search/strategy.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

namespace cometune::tuning {
namespace {

/// Two made-up kernels with three knobs. The cost model prefers the wrong one, knows nothing of
/// the knobs, and a corner of the space fails.
struct Landscape {
  Space space;
  std::vector<double> scores;

  Landscape() {
    for (const bool good : {false, true}) {
      for (std::int64_t index = 0; index < 343; ++index) {
        const std::int64_t a = index % 7;
        const std::int64_t b = index / 7 % 7;
        const std::int64_t c = index / 49;
        space.push_back({{good ? "good" : "bad", 1, {{"a", a}, {"b", b}, {"c", c}}},
                         good ? 1.3 : 1,
                         index == 171});
        const double bowl = std::pow(a - 5, 2) + std::pow(b - 1, 2) + std::pow(c - a + 1, 2);
        scores.push_back(a + b > 10 ? std::numeric_limits<double>::infinity()
                                    : (good ? 1 : 1.5) * (1 + 0.04 * bowl));
      }
    }
  }
};

TEST(Strategy, ExhaustiveAndRandomProposeEachUntoldPointOnce) {
  const Landscape landscape;
  for (const char* name : {"exhaustive", "random"}) {
    const auto strategy = make_strategy(name, landscape.space, 1);
    strategy->tell(5, 1);
    std::set<std::size_t> seen{5};
    while (const auto point = strategy->propose()) {
      ASSERT_TRUE(seen.insert(*point).second);
    }
    EXPECT_EQ(seen.size(), landscape.space.size());
  }
}

TEST(Strategy, GuidedOvercomesAWrongCostModelAndThenStops) {
  const Landscape landscape;
  for (int seed = 1; seed <= 5; ++seed) {
    const auto strategy = make_strategy("guided", landscape.space, seed);
    std::vector<double> seen;
    while (const auto point = strategy->propose()) {
      seen.push_back(landscape.scores[*point]);
      strategy->tell(*point, seen.back());
    }
    // One point in 686 is the best, so random search needs 343 tries on average.
    EXPECT_LT(std::ranges::find(seen, 1.0) - seen.begin(), 60);
    EXPECT_EQ(std::ranges::count(seen, 1.0), 1);
    EXPECT_LT(seen.size(), 343);
  }
}

TEST(Strategy, GuidedSoonTriesAVariantThatTheModelUnderrates) {
  Landscape landscape;
  for (const auto& [name, predicted] : {std::pair{"underrated", 8.0}, {"hopeless", 30.0}}) {
    landscape.space.push_back({{name, 1, {}}, predicted, true});
    landscape.scores.push_back(0.1);
  }
  const auto strategy = make_strategy("guided", landscape.space, 1);
  std::vector<std::string> seen;
  while (const auto point = strategy->propose()) {
    seen.push_back(landscape.space[*point].configuration.kernel);
    strategy->tell(*point, landscape.scores[*point]);
  }
  EXPECT_LT(std::ranges::find(seen, "underrated") - seen.begin(), 8);
  EXPECT_EQ(std::ranges::count(seen, "hopeless"), 0);
}

}  // namespace
}  // namespace cometune::tuning
