#pragma once

#include <memory>
#include <optional>

#include "cometune/solver/core/coarse_problem.hpp"
#include "cometune/solver/core/iteration.hpp"
#include "cometune/solver/core/restart.hpp"
#include "cometune/solver/core/tabulated_operator.hpp"

namespace cometune::core {

/// A step that others follow need not be exact.
enum class Step { one_of_many, only };

/// The core in the moments of total degree 0 and 1, solved forward and adjoint on the device. It
/// holds the slow modes of the full problem, at a few thousandths of the cost.
class LowOrderProblem {
 public:
  /// Starts both modes from `mode`, whose currents must be positive everywhere. With `boxes`, a
  /// coarse problem speeds all solves up.
  LowOrderProblem(Vectors& vectors, TabulatedOperator& sweep, KLimits limits, Mode mode,
                  const std::optional<Boxes>& boxes);

  double k() const { return k_; }
  Span forward() const { return forward_; }
  Span adjoint() const { return adjoint_; }
  bool solved() const { return solved_; }
  bool has_coarse_problem() const { return coarse_ != nullptr; }
  LowOrderState state() const;

  /// The mode of the other direction. Its product with that of this direction is 1.
  Span dual(kernels::Direction direction) const {
    return direction == kernels::Direction::forward ? adjoint_ : forward_;
  }

  /// 1 − dominance ratio, which the full problem shares.
  double gap() const { return gap_; }

  /// A Newton step: given the low-order part of MR·J − J, replaces it with the change of J that
  /// cancels it, and returns the change of ln k that goes with that. J must be scaled as the mode.
  double correct(Span residual, kernels::Direction direction, Step kind);

 private:
  /// Sets the two modes, with k, λ and the gap. False if they did not converge.
  bool find_modes_by_arnoldi(KLimits limits, Mode mode);

  /// Solves (I − sweep / λ) · solution = residual roughly, by BiCGSTAB; `residual` is used up.
  void solve_linear(Span residual, Span solution, kernels::Direction way, double tolerance);

  Vectors& vectors_;
  TabulatedOperator& sweep_;
  double k_ = 0;
  double lambda_ = 1;  ///< 1, unless k is at a limit
  double gap_ = 1;
  bool solved_ = false;
  Vector forward_;
  Vector adjoint_;  ///< scaled so that adjoint · forward = 1
  Vector slope_;    ///< d sweep / d ln k · forward
  Vector adjoint_slope_;
  double sensitivity_ = 0;
  std::unique_ptr<CoarseProblem> coarse_;
  std::vector<Vector> work_;
};

}  // namespace cometune::core
