#pragma once

#include "cometune/solver/comet/eigen/low_order_problem.hpp"
#include "cometune/solver/comet/operators/rate_meter.hpp"

namespace cometune::comet {

/// Newton steps on F(J, ln k) = M R(k) J − J that invert only the low-order block of its Jacobian.
/// With A that block of M R, and J₀ and J₀† its modes,
///
///     δ ln k = −(J₀† · F) / (J₀† · A′ J₀),   (I − A) δJ = F + δ ln k · A′ J₀,
///
/// where A′ = dA / d ln k. The other moments die away within a sweep or two, and take δJ = F.
class NewtonStep {
 public:
  NewtonStep(Vectors& vectors, LowOrderProblem& low, RateMeter& meter, const response::Basis& basis,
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
  linalg::Runs lowering_;
  linalg::Runs raising_;
  Vector low_part_;
  Vector stepped_;  ///< kept for its memory
};

}  // namespace cometune::comet
