#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "cometune/solver/linalg/bicgstab.hpp"
#include "cometune/solver/linalg/chebyshev.hpp"
#include "cometune/solver/linalg/krylov_schur.hpp"

namespace cometune::linalg {
namespace {

/// A tridiagonal Toeplitz matrix, whose eigenvalues are d + 2 √(l u) cos(j π / (n + 1)).
class Toeplitz : public ::testing::Test {
 protected:
  static constexpr int size = 40;
  static constexpr double lower = 0.5;
  static constexpr double upper = 0.4;

  LinearOperator with_diagonal(double diagonal) {
    return [this, diagonal](Span x, Span y) {
      ++applications_;
      const auto* in = static_cast<const double*>(x.data);
      for (int row = 0; row < size; ++row) {
        static_cast<double*>(y.data)[row] = diagonal * in[row] +
                                            (row > 0 ? lower * in[row - 1] : 0) +
                                            (row + 1 < size ? upper * in[row + 1] : 0);
      }
    };
  }

  Vectors vectors_{open_device("cpu"), kernels::Precision::float64};
  Vector ones_ = vectors_.upload(std::vector(size, 1.0));
  double largest_ = 2 * std::sqrt(lower * upper) * std::cos(std::numbers::pi / (size + 1));
  int applications_ = 0;
};

TEST_F(Toeplitz, KrylovSchurTakesTheLargestRealPartAndNotItsNegative) {
  const auto is_small = [](const RitzValue& ritz) { return ritz.residual < 1e-12; };
  const RitzValue ritz = KrylovSchur(vectors_, with_diagonal(0), 1).run(ones_, {is_small, 1000});
  EXPECT_NEAR(ritz.lambda, largest_, 1e-9);
  EXPECT_GT(applications_, KrylovSchur::largest_basis);
}

TEST_F(Toeplitz, KrylovSchurKeepsToItsMostApplications) {
  KrylovSchur(vectors_, with_diagonal(0), 1).run(ones_, {[](auto&) { return false; }, 7});
  EXPECT_EQ(applications_, 7);
}

TEST_F(Toeplitz, ChebyshevFiltersBeatPlainPowerIteration) {
  std::vector<int> needed;
  for (const bool filter : {false, true}) {
    Vector x = vectors_.copy_of(ones_);
    ChebyshevIteration iteration(vectors_, with_diagonal(0), x, 0.009, filter, 100);
    for (applications_ = 0; iteration.measure().second > 1e-11 && applications_ < 10'000;) {
      iteration.advance();
    }
    EXPECT_NEAR(iteration.measure().first, largest_, 1e-9);
    needed.push_back(applications_);
  }
  EXPECT_LT(3 * needed[1], needed[0]);
}

TEST_F(Toeplitz, BicgstabFindsAKnownSolutionWithOrWithoutAPreconditioner) {
  const LinearOperator matrix = with_diagonal(-1);
  const LinearOperator halve = [&](Span x, Span y) { vectors_.combine(y, {{0.5, x}}); };
  Bicgstab solver(vectors_);
  for (const LinearOperator& preconditioner : {LinearOperator(), halve}) {
    const Vector right_side = vectors_.zeros(size);
    const Vector x = vectors_.zeros(size);
    matrix(ones_, right_side);
    solver.solve(matrix, right_side, x, {[](double left) { return left < 1e-12; }, 500},
                 preconditioner);
    for (const double value : vectors_.download(x)) {
      EXPECT_NEAR(value, 1, 1e-9);
    }
  }
}

}  // namespace

}  // namespace cometune::linalg
