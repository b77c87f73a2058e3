#include "cometune/solver/comet/eigen/coarse_matrix.hpp"

#include <Eigen/SparseLU>
#include <cmath>

namespace cometune::comet {
namespace {

using Sparse = Eigen::SparseMatrix<double>;
using Values = Eigen::Map<Eigen::VectorXd>;
using ConstValues = Eigen::Map<const Eigen::VectorXd>;

Values view(std::vector<double>& values) {
  return {values.data(), std::ssize(values)};
}

ConstValues view(const std::vector<double>& values) {
  return {values.data(), std::ssize(values)};
}

/// Power iteration, which keeps the mode positive. Returns λ.
double iterate(const Sparse& matrix, Values mode) {
  constexpr int most_iterations = 20'000;
  constexpr double tolerance = 1e-7;
  double lambda = 0;
  Eigen::VectorXd image;
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    image.noalias() = matrix * mode;
    lambda = image.sum() / mode.sum();
    const double change = (image - lambda * mode).norm() / mode.norm();
    mode = image / lambda;
    if (!(change > tolerance)) {
      break;
    }
  }
  return lambda;
}

}  // namespace

struct CoarseMatrix::Factors : Eigen::SparseLU<Sparse> {};

CoarseMatrix::CoarseMatrix(int size, const std::vector<Entry>& entries)
    : right_(size, 1), left_(size, 1), factors_(std::make_unique<Factors>()) {
  std::vector<Eigen::Triplet<double>> triplets;
  triplets.reserve(entries.size());
  for (const Entry& entry : entries) {
    triplets.emplace_back(entry.row, entry.column, entry.value);
  }
  Sparse matrix(size, size);
  matrix.setFromTriplets(triplets.begin(), triplets.end());
  const double lambda = iterate(matrix, view(right_));
  iterate(matrix.transpose(), view(left_));
  view(left_) /= view(left_).dot(view(right_));

  // I − A / λ is singular. Holding the weightiest unknown picks one of its solutions.
  Sparse system(size, size);
  system.setIdentity();
  system -= matrix / lambda;
  Eigen::Index held = 0;
  view(left_).cwiseProduct(view(right_)).maxCoeff(&held);
  system.coeffRef(held, held) += 1;
  factors_->compute(system);
  if (!(lambda > 0) || factors_->info() != Eigen::Success) {
    return;
  }

  // Inverse iteration finds the slowest of the other modes.
  constexpr int rounds = 8;
  std::vector<double> slowest(size);
  view(slowest).setLinSpaced(-1, 1);
  for (int round = 0; round < rounds; ++round) {
    view(slowest).normalize();
    slowest = solve(slowest, false);
  }
  const double gap = 1 / view(slowest).norm();
  gap_ = std::isfinite(gap) ? gap : 0;
}

CoarseMatrix::~CoarseMatrix() = default;

std::vector<double> CoarseMatrix::solve(std::vector<double> values, bool transposed) const {
  const auto take_away_mode = [&] {
    view(values) -= view(mode(!transposed)).dot(view(values)) * view(mode(transposed));
  };
  take_away_mode();
  const Eigen::VectorXd right_side = view(values);
  if (transposed) {
    view(values) = factors_->transpose().solve(right_side);
  } else {
    view(values) = factors_->solve(right_side);
  }
  take_away_mode();
  return values;
}

}  // namespace cometune::comet
