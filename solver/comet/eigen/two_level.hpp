#pragma once

#include "cometune/solver/comet/eigen/newton_step.hpp"
#include "cometune/solver/comet/operators/fast_residuals.hpp"

namespace cometune::comet {

/// Solves M R(k) J = J by Newton steps on (J, ln k), mixed by Anderson's method. Each costs one
/// application. With `fast`, only a few of them use the sweep itself, the last among them.
void solve_by_two_levels(Vectors& vectors, TabulatedOperator& sweep, FastResiduals* fast,
                         NewtonStep& newton, KLimits limits, const Criteria& criteria, Mode& mode);

}  // namespace cometune::comet
