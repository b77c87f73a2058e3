#pragma once

#include <cmath>
#include <utility>

#include "cometune/solver/linalg/linear_operator.hpp"

namespace cometune::linalg {

/// Solves A x = λ x for the dominant λ by power iteration with Chebyshev filters (Saad, Numerical
/// Methods for Large Eigenvalue Problems, 2011, chapter 7). With B = (A / λ + shift) / (1 + shift),
///
///     xₙ₊₁ = ωₙ B xₙ + (1 − ωₙ) xₙ₋₁,   ωₙ = 1 / (1 − c² ωₙ₋₁ / 4),
///
/// damps the eigenvalues in the ellipse through 1 whose foci are ±c, and amplifies those outside.
/// The spectrum may be complex, so the ellipse is made rounder when that promises more, and a cycle
/// that does harm is undone. With a circle this is plain power iteration.
class ChebyshevIteration {
 public:
  /// Moves `vector` to the eigenvector. `gap` is about 1 − dominance ratio. A cycle of filtering
  /// takes at most `most_steps`, and without `filter` there is none.
  ChebyshevIteration(Vectors& vectors, LinearOperator matrix, Vector& vector, double gap,
                     bool filter, int most_steps);

  /// Starts afresh, after a change of the operator.
  void restart();

  /// One application; gives λ and the relative residual of the vector as it is.
  std::pair<double, double> measure();

  /// Moves the vector on from the last measurement.
  void advance();

 private:
  /// What a cycle with this ellipse leaves of the slowest real mode.
  double promise(double roundness) const;

  /// False if the last cycle had to be undone.
  bool start_cycle();

  Vectors& vectors_;
  LinearOperator matrix_;
  Vector& vector_;
  Vector image_;  ///< after `measure`: matrix · vector / λ − vector
  Vector previous_;
  Vector cycle_start_;
  double gap_;
  double roundness_;  ///< (minor axis / major axis)² of the ellipse
  int cycle_length_;  ///< a cycle must end, and be judged, before the operator changes
  int step_ = 0;
  double weight_ = 1;
  double length_ = 0;
  double lambda_ = 0;
  double residual_ = 0;
  double start_residual_ = HUGE_VAL;
};

}  // namespace cometune::linalg
