#pragma once

#include "cometune/solver/core/corrector.hpp"
#include "cometune/solver/core/fast_residuals.hpp"

namespace cometune::core {

/// The corrector's steps on (J, k), mixed by Anderson's method; each costs one application. With
/// `fast`, only a few of them use the sweep itself, the last among them.
void solve_by_two_levels(Vectors& vectors, TabulatedOperator& sweep, FastResiduals* fast,
                         Corrector& corrector, KLimits limits, const Criteria& criteria,
                         Mode& mode);

/// Sets a mode's estimated errors from one step of the corrector, which is not taken. If that step
/// diverges, the estimates stay.
void estimate_errors(Vectors& vectors, TabulatedOperator& sweep, Corrector& corrector, Mode& mode);

}  // namespace cometune::core
