#pragma once

#include "cometune/solver/core/low_order_problem.hpp"
#include "cometune/solver/response/basis.hpp"

namespace cometune::core {

/// Where the low-order moments lie in a full-order vector of the given size.
Runs low_order_runs(const response::Basis& basis, std::int64_t size);

/// The same runs, for copying from low order to full order.
Runs reversed(Runs runs);

/// Newton steps on the currents and k together. Only the low-order block of I − MR is inverted; the
/// other moments, which a sweep damps quickly, take their residual as their step. Each step costs
/// one full-order application, and is itself the estimate of the error.
void solve_by_two_levels(Vectors& vectors, TabulatedOperator& sweep, LowOrderProblem& low,
                         Runs low_runs, KLimits limits, const Criteria& criteria, Mode& mode);

}  // namespace cometune::core
