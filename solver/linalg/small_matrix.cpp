#include "cometune/solver/linalg/small_matrix.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <numeric>

namespace cometune::linalg {

std::vector<Eigenpair> eigenpairs(const SmallMatrix& matrix, int size) {
  Eigen::MatrixXd square(size, size);
  for (int column = 0; column < size; ++column) {
    std::copy_n(matrix[column].begin(), size, &square(0, column));
  }
  const Eigen::EigenSolver<Eigen::MatrixXd> solver(square);
  if (solver.info() != Eigen::Success) {
    return {};
  }
  const Eigen::MatrixXcd vectors = solver.eigenvectors();
  std::vector<Eigenpair> pairs;
  for (int index = 0; index < size; ++index) {
    const std::complex<double>* first = &vectors(0, index);
    pairs.push_back({solver.eigenvalues()[index], {first, first + size}});
  }
  std::ranges::stable_sort(pairs, std::greater(),
                           [](const Eigenpair& pair) { return pair.value.real(); });
  return pairs;
}

std::vector<double> solve_symmetric(SmallMatrix matrix, std::vector<double> right_side) {
  const int size = static_cast<int>(right_side.size());
  // Such a matrix needs no pivoting.
  for (int pivot = 0; pivot < size; ++pivot) {
    for (int row = 0; row < size; ++row) {
      const double factor = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
      for (int column = 0; column < size; ++column) {
        matrix[row][column] -= factor * matrix[pivot][column];
      }
      right_side[row] -= factor * right_side[pivot];
    }
  }
  for (int row = 0; row < size; ++row) {
    right_side[row] /= matrix[row][row];
  }
  return right_side;
}

SmallMatrix orthonormalised(const SmallMatrix& columns) {
  const auto dot = [](const std::vector<double>& first, const std::vector<double>& second) {
    return std::inner_product(first.begin(), first.end(), second.begin(), 0.0);
  };
  SmallMatrix result;
  for (std::vector<double> column : columns) {
    for (std::size_t step = 0; step < 2 * result.size(); ++step) {
      const std::vector<double>& earlier = result[step % result.size()];
      const double shared = dot(column, earlier);
      for (std::size_t row = 0; row < column.size(); ++row) {
        column[row] -= shared * earlier[row];
      }
    }
    const double norm = std::sqrt(dot(column, column));
    if (norm > 1e-10) {
      for (double& entry : column) {
        entry /= norm;
      }
      result.push_back(column);
    }
  }
  return result;
}

}  // namespace cometune::linalg
