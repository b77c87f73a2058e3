#include "cometune/solver/model/materials/discrete_angles.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace cometune::model {
namespace {

double moment_of(const std::vector<DiscreteAngle>& angles, int degree) {
  double sum = 0;
  for (const DiscreteAngle& angle : angles) {
    EXPECT_GE(angle.share, 0);
    sum += angle.share * std::legendre(degree, angle.cosine);
  }
  return sum;
}

TEST(DiscreteAngles, HaveAnyMeanCosine) {
  for (int step = -50; step <= 50; ++step) {
    const double mean = step / 50.0;
    const std::vector<DiscreteAngle> angles = discrete_angles({3, 3 * mean});
    EXPECT_NEAR(moment_of(angles, 0), 1, 1e-12) << mean;
    EXPECT_NEAR(moment_of(angles, 1), mean, 1e-6) << mean;
  }
}

TEST(DiscreteAngles, HaveTheMomentsOfScatteringOnHydrogen) {
  // The density is 2μ for μ > 0.
  const std::vector<double> moments{1, 2.0 / 3, 1.0 / 4, 0, -1.0 / 24, 0};
  const std::vector<DiscreteAngle> angles = discrete_angles(moments);
  for (int degree = 0; degree < moments.size(); ++degree) {
    EXPECT_NEAR(moment_of(angles, degree), moments[degree], 1e-6) << degree;
  }
}

TEST(DiscreteAngles, TheAbsoluteIntegralCountsTheNegativeLobe) {
  EXPECT_NEAR(absolute_integral({2, 0.5}), 2, 1e-9);
  // ∫ |1 + aμ| / 2 dμ = (a + 1/a) / 2 for a > 1.
  EXPECT_NEAR(absolute_integral({1, 2.0 / 3}), 1.25, 1e-3);
}

TEST(DiscreteAngles, KeepTheNextMomentsSmall) {
  const std::vector<DiscreteAngle> mild = discrete_angles({1, 0.44});
  EXPECT_NEAR(moment_of(mild, 2), 0, 2e-3);
  EXPECT_NEAR(moment_of(mild, 3), 0, 1e-2);
  // No distribution has less than P₂ of its mean cosine.
  EXPECT_NEAR(moment_of(discrete_angles({1, 0.8}), 2), 0.46, 1e-2);
}

TEST(DiscreteAngles, AreNoneForMomentsThatNoDistributionHas) {
  EXPECT_TRUE(discrete_angles({1, 1.1}).empty());
  EXPECT_TRUE(discrete_angles({1, 0.9, 0}).empty());
  EXPECT_TRUE(discrete_angles({0, 0.1}).empty());
  EXPECT_TRUE(discrete_angles({-1, 0.1}).empty());
}

}  // namespace
}  // namespace cometune::model
