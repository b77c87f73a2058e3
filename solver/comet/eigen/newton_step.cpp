#include "cometune/solver/comet/eigen/newton_step.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace cometune::comet {

NewtonStep::NewtonStep(Vectors& vectors, LowOrderProblem& low, RateMeter& meter,
                       const response::Basis& basis, kernels::Direction direction)
    : vectors_(vectors),
      low_(low),
      meter_(meter),
      direction_(direction),
      low_part_(vectors.zeros(low.forward().size)) {
  const int width = basis.low_order().functions();
  lowering_ = {low_part_.size / width, width, basis.functions(), width};
  raising_ = {lowering_.count, width, width, basis.functions()};
}

Vector NewtonStep::raised(Span low_part) {
  Vector currents = vectors_.zeros(raising_.count * raising_.to_stride);
  vectors_.copy_runs(low_part, currents, raising_);
  return currents;
}

Vector NewtonStep::lowered(Span currents) {
  vectors_.copy_runs(currents, low_part_, lowering_);
  return vectors_.copy_of(low_part_);
}

bool NewtonStep::suits(Span currents) {
  // A mode at an angle θ leaves about tan θ of the error after a step, which is then under a half.
  constexpr double least_cosine = 0.9;
  const Span mode = direction_ == kernels::Direction::forward ? low_.forward() : low_.adjoint();
  vectors_.copy_runs(currents, low_part_, lowering_);
  return low_.solved() && std::fabs(vectors_.dot(mode, low_part_)) >
                              least_cosine * vectors_.norm(mode) * vectors_.norm(low_part_);
}

void NewtonStep::normalise(Span currents) {
  vectors_.copy_runs(currents, low_part_, lowering_);
  vectors_.scale(currents, 1 / vectors_.dot(low_.dual(direction_), low_part_));
}

double NewtonStep::step(Span residual, Step kind) {
  vectors_.copy_runs(residual, low_part_, lowering_);
  const double log_k_step = low_.correct(low_part_, direction_, kind);
  vectors_.copy_runs(low_part_, residual, raising_);
  return log_k_step;
}

double NewtonStep::power_change(const Mode& mode, Span step, double log_k_step) {
  if (stepped_.size != step.size) {
    stepped_ = vectors_.zeros(step.size);
  }
  vectors_.combine(stepped_, {{1, mode.currents}, {1, step}});
  const double change =
      meter_.power_difference(mode.currents, mode.k, stepped_, mode.k * std::exp(log_k_step));
  return std::max(change, std::numeric_limits<double>::epsilon());
}

}  // namespace cometune::comet
