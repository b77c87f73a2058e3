#pragma once

#include <functional>
#include <vector>

#include "cometune/solver/core/small_matrix.hpp"
#include "cometune/solver/core/tabulated_operator.hpp"

namespace cometune::core {

/// The best guess at the dominant eigenvalue so far.
struct RitzValue {
  double lambda = 0;
  double residual = 0;  ///< relative to λ
  double gap = 1;       ///< to the next eigenvalue seen, relative to λ: 1 − dominance ratio
};

/// Arnoldi's method with thick restarts, for the eigenvalue of largest real part. Size will not do:
/// a core whose meshes can be coloured like a chessboard has −λ beside λ.
class KrylovSchur {
 public:
  static constexpr int largest_basis = 24;
  static constexpr int kept_at_restart = 8;
  static constexpr int most_vectors = largest_basis + 1 + kept_at_restart + 1;

  /// `gap` is what is known of 1 − dominance ratio. `after_sweep` is a linear map, made in place,
  /// that counts as part of the operator.
  KrylovSchur(
      Vectors& vectors, TabulatedOperator& sweep, kernels::Direction direction, double gap,
      std::function<void(Span)> after_sweep = [](Span) {});

  /// Turns `vector` from a start into a unit eigenvector, stopping when `enough` says so or after
  /// `most_applications`.
  RitzValue run(Span vector, const std::function<bool(const RitzValue&)>& enough,
                std::int64_t most_applications);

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
  TabulatedOperator& sweep_;
  kernels::Direction direction_;
  std::function<void(Span)> after_sweep_;
  /// sweep · basis[0 … size) = basis[0 … size] · projection
  std::vector<Vector> basis_;
  SmallMatrix projection_;
  int size_ = 0;
  std::vector<Vector> spare_;
  double gap_;  ///< kept between runs: a good start shows little of the next eigenvalue
};

}  // namespace cometune::core
