#pragma once

#include <complex>
#include <vector>

// The little dense algebra that Krylov methods do on the host.

namespace cometune::linalg {

/// [column][row]
using SmallMatrix = std::vector<std::vector<double>>;

struct Eigenpair {
  std::complex<double> value;
  std::vector<std::complex<double>> vector;  ///< of unit length
};

/// Of the leading square of `size` rows and columns, by falling real part. Empty on failure.
std::vector<Eigenpair> eigenpairs(const SmallMatrix& matrix, int size);

/// For a symmetric matrix that is positive definite, or nearly so.
std::vector<double> solve_symmetric(SmallMatrix matrix, std::vector<double> right_side);

/// Orthonormal columns with the same span; a column that adds nothing is dropped.
SmallMatrix orthonormalised(const SmallMatrix& columns);

}  // namespace cometune::linalg
