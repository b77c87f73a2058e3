#include "cometune/kernels/reference.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "kernels/deviation.hpp"

namespace cometune::testing {
namespace {

using namespace kernels;
using Numbers = std::vector<double>;

// A = [1 −2; 3 4] with a padded leading dimension. Both halves of x go through it, and the map
// gives y = (−(A x₂)₀, (A x₂)₁, 0, 2 (A x₁)₁).
Workload by_hand() {
  Workload workload{"by hand", {{2, 2, 3, 1}}, {{0, 0, 0}, {0, 2, 2}}, 6, 4, 4};
  const std::vector<Pattern> patterns{diagonal_pattern({-1, 1}), {1, 2, {0, 1}, {1}, {2}}};
  workload.after = SparseMap{4, 4, patterns, {{0, 2, 0}, {1, 0, 3}}};
  return workload;
}

const Numbers hand_matrices{NAN, 1, 3, NAN, -2, 4};
const Numbers hand_x{1, 2, 3, -4};
const Numbers hand_y{10, 10, -10, 10};
const Operands hand_operands{Precision::float64, hand_matrices.data(), hand_x.data(),
                             hand_y.data()};

Reference whole(Direction direction, Scalars scalars) {
  return compute_reference(by_hand(), direction, hand_operands, scalars,
                           output_vectors(by_hand(), direction));
}

TEST(Reference, AgreesWithAHandCalculation) {
  EXPECT_EQ(whole(Direction::forward, {}).values, (Numbers{-11, -7, 0, 22}));
  EXPECT_EQ(whole(Direction::forward, {}).magnitudes, (Numbers{11, 25, 0, 22}));
  EXPECT_EQ(whole(Direction::forward, {-2, 0.5}).values, (Numbers{27, 19, -5, -39}));
  EXPECT_EQ(whole(Direction::forward, {-2, 0.5}).magnitudes, (Numbers{27, 55, 5, 49}));
  // The transposed map gives (0, −8, −1, 2).
  EXPECT_EQ(whole(Direction::transposed, {}).values, (Numbers{-24, -32, 5, 10}));
}

TEST(Reference, ComputesOnlyTheChosenVectors) {
  EXPECT_EQ(
      compute_reference(by_hand(), Direction::forward, hand_operands, {}, {{3, 1}, {1, 1}}).values,
      (Numbers{22, -7}));
}

TEST(Reference, MeasuresErrorAndBias) {
  const Reference reference = whole(Direction::forward, {});
  const auto deviation = [&](const Numbers& result) {
    return measure_deviation(reference, Precision::float64, result.data());
  };
  EXPECT_TRUE(deviation({-11, -7, 0, 22}).meets(Accuracy::fp64));
  EXPECT_DOUBLE_EQ(deviation({-11, -7, 0, 11}).error, 0.5);
  EXPECT_DOUBLE_EQ(deviation({-11, -7, 0, 11}).bias, -0.25);
  EXPECT_EQ(deviation({-11, -7, 0, 11}).worst.start, 3);
  EXPECT_FALSE(deviation({-11, NAN, 0, 22}).meets(Accuracy::fast));
  EXPECT_FALSE(deviation({-11, -7, 1e-30, 22}).meets(Accuracy::fast));
  const double shrink = 1 - 3e-6;
  const VectorDeviation biased = deviation({-11 * shrink, -7 * shrink, 0, 22 * shrink});
  EXPECT_LT(biased.error, error_limit(Accuracy::fp32));
  EXPECT_FALSE(biased.meets(Accuracy::fp32));
}

}  // namespace
}  // namespace cometune::testing
