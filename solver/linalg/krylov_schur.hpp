#pragma once

#include <vector>

#include "cometune/solver/linalg/linear_operator.hpp"
#include "cometune/solver/linalg/small_matrix.hpp"

namespace cometune::linalg {

/// The best guess at the dominant eigenvalue so far.
struct RitzValue {
  double lambda = 0;
  double residual = 0;  ///< relative to λ
  double gap = 1;       ///< to the next eigenvalue seen, relative to λ: 1 − dominance ratio
};

/// Solves A x = λ x for the λ of largest real part, by Arnoldi's method with thick restarts
/// (Stewart, SIAM J. Matrix Anal. Appl. 23, 2001). It keeps an orthonormal basis V with
///
///     A Vₘ = Vₘ₊₁ H,
///
/// takes λ and x from the eigenpairs of H's square part, and restarts on the best of them. The
/// largest modulus would not do, since a bipartite operator has −λ beside λ.
class KrylovSchur {
 public:
  static constexpr int largest_basis = 24;
  static constexpr int kept_at_restart = 8;
  static constexpr int most_vectors = largest_basis + 1 + kept_at_restart + 1;

  /// `gap` is what is known of 1 − dominance ratio.
  KrylovSchur(Vectors& vectors, LinearOperator matrix, double gap)
      : vectors_(vectors), matrix_(std::move(matrix)), gap_(gap) {}

  /// Turns `vector` from a start into a unit eigenvector.
  RitzValue run(Span vector, const StoppingCriterion<RitzValue>& stop);

 private:
  /// Adds one vector to the basis; false if the basis already spans an invariant space.
  bool extend();
  /// Classical Gram–Schmidt against the basis from `first` on, adding the shares to `column`.
  /// Returns the fraction of the squared length that it took away.
  double orthogonalise(Span next, int first, std::vector<double>& column);
  void restart(const std::vector<Eigenpair>& pairs);
  RitzValue assess(const std::vector<Eigenpair>& pairs) const;
  void expand(const std::vector<double>& coefficients, Span result);

  Vectors& vectors_;
  LinearOperator matrix_;
  /// matrix · basis[0 … size) = basis[0 … size] · projection
  std::vector<Vector> basis_;
  SmallMatrix projection_;
  int size_ = 0;
  std::vector<Vector> spare_;
  double gap_;  ///< kept between runs: a good start shows little of the next eigenvalue
};

}  // namespace cometune::linalg
