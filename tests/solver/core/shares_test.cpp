#include "cometune/solver/core/parts/shares.hpp"

#include <gtest/gtest.h>

namespace cometune::core {
namespace {

constexpr std::int64_t many_histories = 1'000'003;

/// Ranks of these many histories a second run ten sources.
void run_sources(Shares& shares, const std::vector<double>& speeds) {
  for (int source = 0; source < 10; ++source) {
    std::vector<double> seconds(speeds.size());
    for (int rank = 0; rank < std::ssize(speeds); ++rank) {
      seconds[rank] = static_cast<double>(shares.of(rank).size(many_histories)) / speeds[rank];
    }
    shares.learn(seconds);
  }
}

double fraction_of(const Shares& shares, int rank) {
  return static_cast<double>(shares.of(rank).size(many_histories)) / many_histories;
}

TEST(Shares, FollowTheRanksSpeeds) {
  Shares shares(3);
  run_sources(shares, {1e5, 2e5, 5e5});
  EXPECT_NEAR(fraction_of(shares, 0), 1.0 / 8, 0.002);
  EXPECT_NEAR(fraction_of(shares, 1), 2.0 / 8, 0.002);
  EXPECT_NEAR(fraction_of(shares, 2), 5.0 / 8, 0.002);
}

TEST(Shares, GiveEachHistoryToOneRank) {
  Shares shares(3);
  run_sources(shares, {7e5, 1e5, 3e5});
  for (const std::int64_t count : {0L, 1L, 4L, many_histories, 1'000'000'000'000L}) {
    EXPECT_EQ(shares.of(0).first(count), 0);
    EXPECT_EQ(shares.of(1).first(count), shares.of(0).end(count));
    EXPECT_EQ(shares.of(2).first(count), shares.of(1).end(count));
    EXPECT_EQ(shares.of(2).end(count), count);
  }
}

TEST(Shares, ReturnToARankThatWasStopped) {
  Shares shares(2);
  run_sources(shares, {1e-3, 1e5});
  run_sources(shares, {1e5, 1e5});
  EXPECT_NEAR(fraction_of(shares, 0), 0.5, 0.002);
}

TEST(Shares, StayEqualAfterRunsTooShortToTime) {
  Shares shares(2);
  run_sources(shares, {1e8, 1e9});
  EXPECT_NEAR(fraction_of(shares, 0), 0.5, 1e-6);
}

}  // namespace
}  // namespace cometune::core
