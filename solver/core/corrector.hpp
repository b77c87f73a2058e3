#pragma once

#include "cometune/solver/core/low_order_problem.hpp"
#include "cometune/solver/core/rates.hpp"

namespace cometune::core {

/// Newton steps on the full problem that invert only its low-order block; the other moments take
/// their residual as their step.
class Corrector {
 public:
  Corrector(Vectors& vectors, LowOrderProblem& low, RateMeter& meter, const response::Basis& basis,
            kernels::Direction direction);

  kernels::Direction direction() const { return direction_; }

  /// The full vector that has these low-order moments and no others.
  Vector raised(Span low_part);
  Vector lowered(Span currents);

  /// Whether the low-order mode has roughly the shape of these currents, which `step` needs. It
  /// may lie in another part of the core, if two parts are loosely coupled and close in k.
  bool suits(Span currents);

  /// Scales currents as the low-order mode is scaled, which `step` needs.
  void normalise(Span currents);

  /// Replaces the residual sweep · J − J with the step in J, and returns the step in ln k.
  double step(Span residual, Step kind = Step::one_of_many);

  /// The largest relative change of a pin power that a step makes, and at least rounding.
  double power_change(const Mode& mode, Span step, double log_k_step);

 private:
  Vectors& vectors_;
  LowOrderProblem& low_;
  RateMeter& meter_;
  kernels::Direction direction_;
  Runs lowering_;
  Runs raising_;
  Vector low_part_;
  Vector stepped_;  ///< kept for its memory
};

}  // namespace cometune::core
