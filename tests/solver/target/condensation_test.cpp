#include "cometune/solver/target/condensation.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace cometune::target {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;
using ::testing::Pointwise;

TEST(FaceGroups, JoinTheGroupsThatKeepTheirRatiosOnEveryFace) {
  // The faces differ by a factor 1 in groups 0 and 1, by 5 in 2 to 4, and by 2 in 5.
  const model::FaceGroups found = best_face_groups({{1, 3, 2, 2, 4, 7}, {1, 3, 10, 10, 20, 14}}, 3);
  EXPECT_THAT(found.starts, ElementsAre(0, 2, 5, 6));
  EXPECT_THAT(found.shares, Pointwise(DoubleEq(), {0.25, 0.75, 0.25, 0.25, 0.5, 1.0}));
}

TEST(FaceGroups, ShareEvenlyWhereNoNeutronWasSeen) {
  EXPECT_THAT(best_face_groups({{0, 0, 0, 0}}, 1).shares, ElementsAre(0.25, 0.25, 0.25, 0.25));
}

TEST(FaceGroups, DivideAmountsAndRepeatValues) {
  const model::FaceGroups groups{{0, 2, 3}, {0.25, 0.75, 1}};
  EXPECT_THAT(groups.joined({1, 2, 4}), ElementsAre(3, 4));
  EXPECT_THAT(groups.divided({4, 5, 8, 1}), ElementsAre(1, 3, 5, 2, 6, 1));
  EXPECT_THAT(groups.repeated({4, 5}), ElementsAre(4, 4, 5));
}

}  // namespace
}  // namespace cometune::target
