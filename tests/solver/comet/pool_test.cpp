#include "cometune/solver/comet/decomposition/pool.hpp"

#include <gtest/gtest.h>

#include <array>

namespace cometune::comet {
namespace {

TEST(Pool, MachinesThatTakeRanksInTurnDivideTheHistoriesByTheirRanks) {
  const std::vector<Pool::Member> members{{0, 4}, {1, 2}, {2, 1}, {0, 4}, {1, 3}, {0, 1}};
  const auto of = [&](int rank) {
    const Pool pool = pool_of(rank, members);
    return std::array<std::int64_t, 3>{pool.share.first(600), pool.share.end(600), pool.threads};
  };
  using Expected = std::array<std::int64_t, 3>;
  for (const int rank : {0, 3, 5}) {
    EXPECT_EQ(of(rank), (Expected{0, 300, 9}));
  }
  for (const int rank : {1, 4}) {
    EXPECT_EQ(of(rank), (Expected{300, 500, 5}));
  }
  EXPECT_EQ(of(2), (Expected{500, 600, 1}));
}

}  // namespace
}  // namespace cometune::comet
