#include "cometune/harness/comparison.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

namespace cometune::harness {
namespace {

/// Rounds that interference makes longer by `noise` on average, in spells of `spell` rounds.
Rounds noisy_rounds(double time, double noise, int count, std::mt19937& random, int spell = 1) {
  Rounds rounds;
  while (std::ssize(rounds.applications) < count) {
    const double delay = std::exponential_distribution(1 / noise)(random);
    rounds.applications.insert(rounds.applications.end(), spell, time * (1 + delay));
  }
  return rounds;
}

Rounds level_rounds(double time, double yardstick = 1) {
  return {.applications = std::vector(10, time), .yardsticks = std::vector(10, yardstick)};
}

Verdict verdict_between(const Rounds& before, const Rounds& after) {
  return compare_times(estimate_best_time(before, 0), estimate_best_time(after, 0), 0.02).verdict;
}

TEST(BestTime, BoundsTheTrueTimeNineteenTimesInTwenty) {
  std::mt19937 random(1);
  for (const auto& [count, spell] : {std::pair{3, 1}, {10, 1}, {200, 1}, {200, 20}}) {
    int misses = 0;
    for (int trial = 0; trial < 1000; ++trial) {
      const BestTime best = estimate_best_time(noisy_rounds(1, 0.1, count, random, spell), 0);
      misses += best.bounds.low > 1 ? 1 : 0;
    }
    // 50 are expected at most, with a standard deviation of 7. None would mean a useless bound.
    EXPECT_LT(misses, 70) << count << " rounds in spells of " << spell;
    EXPECT_GT(misses, 10) << count << " rounds in spells of " << spell;
  }
}

TEST(BestTime, CountsTheShareOfAnUpdateAndLeavesOutDisturbedRounds) {
  Rounds rounds;
  rounds.add({.samples = {2, 3, 9}, .update_seconds = 8}, 4);
  rounds.add({.samples = {1}, .update_seconds = 1, .contention = 0.5}, 4);
  const BestTime best = estimate_best_time(rounds, 4);
  EXPECT_EQ(best.fastest, 3 + 8 / 4.0);
  EXPECT_EQ(best.bounds.low, 0);
  EXPECT_FALSE(best.is_settled());
}

TEST(BestTime, DoesNotSettleOnOneGoodSpell) {
  Rounds rounds{.applications = std::vector(100, 1.3)};
  std::fill_n(rounds.applications.begin(), 20, 1);
  EXPECT_FALSE(estimate_best_time(rounds, 0).is_settled());
  for (const int round : {45, 65, 95}) {
    rounds.applications[round] = 1;
  }
  EXPECT_TRUE(estimate_best_time(rounds, 0).is_settled());
}

TEST(BestTime, SettlesOnTheOneSpellInWhichTheCoresWereFree) {
  Rounds rounds{.applications = std::vector(100, 1.9), .yardsticks = std::vector(100, 2.0)};
  std::fill_n(rounds.applications.begin(), 10, 1);
  std::fill_n(rounds.yardsticks.begin(), 10, 1);
  const BestTime best = estimate_best_time(rounds, 0);
  EXPECT_TRUE(best.is_settled());
  EXPECT_EQ(best.median, 1);
}

TEST(CompareTimes, FindsAPlantedChangeUnderHeavyNoiseAndRaisesNoFalseAlarm) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const Rounds before = noisy_rounds(1, 0.3, 1000, random);
    EXPECT_EQ(verdict_between(before, noisy_rounds(1.1, 0.3, 1000, random)), Verdict::slower);
    EXPECT_EQ(verdict_between(before, noisy_rounds(0.9, 0.3, 1000, random)), Verdict::faster);
    EXPECT_EQ(verdict_between(before, noisy_rounds(1, 0.3, 1000, random)), Verdict::same);
  }
}

TEST(CompareTimes, FindsASixfoldSlowdownInThreeRounds) {
  EXPECT_EQ(verdict_between({{100, 104, 109}}, {{600, 640, 660}}), Verdict::slower);
}

TEST(CompareTimes, DecidesNothingFromFewScatteredOrDisturbedRounds) {
  EXPECT_EQ(verdict_between({{1}}, {{0.5}}), Verdict::undecided);
  EXPECT_EQ(verdict_between({{1, 1.2, 1.4}}, {{1, 1.1, 1.5}}), Verdict::undecided);
  EXPECT_EQ(verdict_between({{1, 1, 1}}, {.applications = {2, 2, 2}, .disturbed = {0, 1, 2}}),
            Verdict::undecided);
  EXPECT_EQ(verdict_between({.applications = {2, 2, 2}, .disturbed = {0, 1, 2}}, {{1, 1, 1}}),
            Verdict::undecided);
}

TEST(CompareTimes, NeitherBlamesNorCreditsAPlanForTheMachinesSpeed) {
  EXPECT_EQ(verdict_between(level_rounds(1), level_rounds(1.1, 1.1)), Verdict::undecided);
  EXPECT_EQ(verdict_between(level_rounds(1), level_rounds(1, 0.9)), Verdict::undecided);
  // As measured when another guest came to share the core, and when it left.
  EXPECT_EQ(verdict_between(level_rounds(1), level_rounds(1.7, 1.45)), Verdict::undecided);
  EXPECT_EQ(verdict_between(level_rounds(1.7, 1.45), level_rounds(1)), Verdict::undecided);
  EXPECT_EQ(verdict_between(level_rounds(1), level_rounds(0.8, 0.9)), Verdict::not_slower);
  EXPECT_EQ(verdict_between(level_rounds(1), level_rounds(2.5, 1.1)), Verdict::slower);
}

TEST(CompareTimes, DoesNotPassAPlanThatStallsInMostRounds) {
  Rounds stalling{.applications = std::vector(30, 1.5)};
  for (int round = 0; round < 30; round += 3) {
    stalling.applications[round] = 1;
  }
  EXPECT_EQ(verdict_between(level_rounds(1), stalling), Verdict::erratic);
}

TEST(CompareTimes, DoesNotPassAPlanThatStallsLongInAFewRounds) {
  Rounds stalling{.applications = std::vector(30, 1.0)};
  for (int round = 0; round < 30; round += 5) {
    stalling.applications[round] = 6;
  }
  EXPECT_EQ(verdict_between(level_rounds(1), stalling), Verdict::erratic);
}

}  // namespace
}  // namespace cometune::harness
