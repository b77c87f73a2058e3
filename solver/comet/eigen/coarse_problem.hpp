#pragma once

#include <vector>

#include "cometune/solver/comet/eigen/aggregates.hpp"
#include "cometune/solver/comet/eigen/coarse_matrix.hpp"
#include "cometune/solver/comet/operators/tabulated_operator.hpp"

namespace cometune::comet {

/// The low-order problem with one unknown for each aggregate: the factor on a given shape of its
/// currents. A sweep carries news one mesh, and this carries it across the core, so the number of
/// sweeps that a solve needs hardly grows with the core. It is solved on the host.
class CoarseProblem {
 public:
  /// Probes `sweep` at its present k. The shapes need be right only within each aggregate.
  CoarseProblem(Vectors& vectors, TabulatedOperator& sweep, const Aggregates& aggregates,
                Vector forward, Vector adjoint);

  /// False if the shapes gave a matrix that cannot be used.
  bool solved() const { return matrix_.gap() > 0; }

  /// 1 − dominance ratio of the low-order problem, roughly: a factor that jumps from aggregate to
  /// aggregate leaks more than a smooth one.
  double gap() const { return matrix_.gap() / Aggregates::width; }

  /// The shape of that direction, scaled in each aggregate to the fundamental mode.
  Vector mode(kernels::Direction direction);

  /// Whether the currents have one sign in all aggregates that matter.
  bool has_one_sign(Span currents, kernels::Direction direction);

  /// step ← roughly (I − sweep)⁻¹ · residual. They may be one vector.
  void precondition(Span residual, Span step, kernels::Direction direction);

 private:
  std::vector<CoarseMatrix::Entry> probe(TabulatedOperator& sweep, const Aggregates& aggregates);
  Span shape(kernels::Direction direction) const;
  /// By aggregate, the product with the shape of the other direction.
  std::vector<double> weighed(Span currents, kernels::Direction direction);
  /// By the product of the two shapes in each aggregate.
  void divide(std::vector<double>& values) const;

  Vectors& vectors_;
  Groups groups_;
  Vector forward_;
  Vector adjoint_;
  std::vector<double> reciprocals_;  ///< of those products
  CoarseMatrix matrix_;
};

}  // namespace cometune::comet
