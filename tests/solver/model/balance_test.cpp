#include <algorithm>

#include "small_problem.hpp"

namespace cometune::model {
namespace {

using ::testing::DoubleNear;
using ::testing::IsEmpty;
using ::testing::Pointwise;

Problem read_changed(const std::string& from, const std::string& to) {
  return read_text(replaced(small_problem, from, to));
}

std::string refusal_of_changed(const std::string& from, const std::string& to) {
  return refusal(replaced(small_problem, from, to));
}

Material fuel_of(const Problem& problem) {
  return *std::ranges::find(problem.types[0].materials, "fuel", &Material::name);
}

TEST(Balance, EachRowOfEveryOrderIsScaledToTheTotalLessTheAbsorption) {
  const Problem problem =
      read_changed("[0.01, 0.1]", "[0.0129, 0.091]\n    scatter_p1: [[0.1, 0.01], [0, 0.2]]");
  const Material fuel = fuel_of(problem);
  // The rows sum to 0.29 and 0.9, and must sum to 0.2871 and 0.909.
  EXPECT_THAT(fuel.scatter[0], Pointwise(DoubleNear(1e-12), {0.2673, 0.0198, 0.0, 0.909}));
  EXPECT_THAT(fuel.scatter[1], Pointwise(DoubleNear(1e-12), {0.099, 0.0099, 0.0, 0.202}));
  EXPECT_THAT(fuel.absorption, ElementsAre(0.0129, 0.091));
  EXPECT_THAT(fuel.total, ElementsAre(0.3, 1.0));
}

TEST(Balance, MultiplicityIsNoImbalance) {
  const Problem problem =
      read_changed("chi: [1, 0]", "chi: [1, 0]\n    multiplicity: [[1, 2], [1, 1]]");
  EXPECT_THAT(problem.warnings, IsEmpty());
  EXPECT_THAT(fuel_of(problem).scatter[0], Pointwise(DoubleNear(1e-12), {0.27, 0.04, 0.0, 0.9}));
}

TEST(Balance, SmallFaultsGetAWarning) {
  EXPECT_THAT(read_text(small_problem).warnings, IsEmpty());
  EXPECT_THAT(read_changed("[0.01, 0.1]", "[0.01, 0.09]").warnings,
              ElementsAre(HasSubstr("'fuel' is out of balance in group 2 by 1%")));
  EXPECT_THAT(read_changed("1.98", "2.01").warnings,
              ElementsAre(HasSubstr("'water' is out of balance in group 2")));
  EXPECT_THAT(read_changed("chi: [1, 0]", "chi: [0.9, 0.08]").warnings,
              ElementsAre(HasSubstr("sums to 0.98")));
}

TEST(Balance, ATransposedMatrixIsRefused) {
  EXPECT_THAT(refusal_of_changed("[[0.27, 0.02], [0, 0.9]]", "[[0.27, 0], [0.02, 0.9]]"),
              HasSubstr(":3: the scatter matrix of material 'fuel' is transposed"));
  EXPECT_THAT(refusal_of_changed("[[0.39, 0.005], [0, 0.8]]", "[[0.39, 0], [0.005, 0.8]]"),
              HasSubstr("'steel' is transposed"));
}

TEST(Balance, NoiseThatFavoursTheColumnsIsNoTransposition) {
  // Fuel moderates so little that a short tally found more neutrons speeding up than slowing down.
  EXPECT_THAT(
      read_changed("[[0.27, 0.02], [0, 0.9]]", "[[0.2881, 0.00032], [0.00043, 0.9]]").warnings,
      ElementsAre(HasSubstr("'fuel' is out of balance in group 1")));
  // The same noise does not hide a transposition.
  EXPECT_THAT(refusal_of_changed("[[0.27, 0.02], [0, 0.9]]", "[[0.2681, 0.00043], [0.02, 0.9]]"),
              HasSubstr("'fuel' is transposed"));
}

TEST(Balance, ASpectrumThatIsNoSpectrumIsRefused) {
  EXPECT_THAT(refusal_of_changed("chi: [1, 0]", "chi: [0.1, 0.01]"),
              HasSubstr("chi of material 'fuel' sums to 0.11"));
  EXPECT_THAT(refusal_of_changed("chi: [1, 0]", "chi: [50, 50]"), HasSubstr("sums to 100"));
}

TEST(Balance, CaptureGivenAsAbsorptionIsRefused) {
  EXPECT_THAT(refusal_of_changed("[0.01, 0.1]", "[0.008, 0.07]\n    fission: [0.002, 0.03]"),
              HasSubstr("the absorption of material 'fuel' leaves out its fission"));
  EXPECT_THAT(refusal_of_changed("[0.01, 0.1]", "[0.008, 0.04]"),
              HasSubstr("the absorption of material 'fuel' leaves out its fission"));
}

TEST(Balance, RemovalGivenAsAbsorptionIsRefused) {
  EXPECT_THAT(refusal_of_changed("[0.01, 0.1]", "[0.03, 0.1]"),
              HasSubstr("the absorption of material 'fuel' is its removal"));
}

TEST(Balance, MomentsThatNoDistributionHasAreRefused) {
  const auto with_p1 = [](const std::string& matrix) {
    return refusal_of_changed("chi: [1, 0]", "chi: [1, 0]\n    scatter_p1: " + matrix);
  };
  EXPECT_THAT(with_p1("[[0.1, 0], [0.01, 0.2]]"),
              HasSubstr("the P1 scattering of material 'fuel' is transposed"));
  EXPECT_THAT(with_p1("[[0.54, 0.03], [0, 0.6]]"),
              HasSubstr("exceeds its scatter matrix in group 1"));
}

TEST(Balance, AGrossImbalanceIsRefusedUnlessItCanBeNoise) {
  EXPECT_THAT(refusal_of_changed("[0.01, 0.1]", "[0.01, 0.01]"),
              HasSubstr("'fuel' is out of balance in group 2 by 9%"));
  EXPECT_THAT(refusal_of_changed("1.98", "2.3"), HasSubstr("'water' is out of balance in group 2"));
  EXPECT_THAT(read_changed("[0.01, 0.1]", "[0.01, 0.01]\n    tallied: true").warnings,
              ElementsAre(HasSubstr("by 9%")));
  EXPECT_THAT(refusal_of_changed("[0.01, 0.1]", "[0.05, 0.2]\n    tallied: true"),
              HasSubstr("'fuel' is out of balance"));
}

}  // namespace
}  // namespace cometune::model
