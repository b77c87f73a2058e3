#include "cometune/solver/comet/operators/fast_residuals.hpp"

#include <cmath>

namespace cometune::comet {

FastResiduals::FastResiduals(Vectors& vectors, TabulatedOperator& sweep, const Planner& planner)
    : vectors_(vectors),
      sweep_(sweep),
      plan_(planner.joined()),
      currents_(vectors.zeros(planner.x_size())),
      residual_(vectors.zeros(currents_.size)),
      slope_(vectors.zeros(currents_.size)),
      matrices_(vectors.floats(planner.matrices_size())),
      input_(vectors.floats(currents_.size)),
      output_(vectors.floats(currents_.size)) {}

void FastResiduals::anchor(Span currents, double k, Span residual) {
  if (k_ == 0) {
    sweep_.set_slope(k);
    sweep_.apply(currents, slope_);
  }
  k_ = k;
  vectors_.copy(currents, currents_);
  vectors_.copy(residual, residual_);
  sweep_.set_k(k);
  vectors_.narrow(sweep_.matrices(), matrices_);
  plan_->update_matrices(matrices_.data);
}

void FastResiduals::evaluate(Span currents, double k, Span residual) {
  vectors_.combine(residual, {{1, currents}, {-1, currents_}});
  vectors_.narrow(residual, input_);
  plan_->apply(input_.data, output_.data);
  ++applications_;
  vectors_.combine(residual, {{-1, residual}, {1, residual_}, {std::log(k / k_), slope_}});
  vectors_.add_floats(output_, residual);
}

}  // namespace cometune::comet
