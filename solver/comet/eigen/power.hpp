#pragma once

#include "cometune/solver/comet/eigen/iteration.hpp"
#include "cometune/solver/comet/operators/rate_meter.hpp"

namespace cometune::comet {

struct PowerOptions {
  bool chebyshev = false;  ///< filter the inner iterations
  InnerLimits inner;
};

/// Solves M R(k) J = J as Burke's thesis does (Georgia Tech, 2021): power iteration at a fixed k
/// inside, and outside k = production / (absorption + leakage).
void solve_by_power_iteration(Vectors& vectors, TabulatedOperator& sweep, RateMeter& meter,
                              const PowerOptions& options, KLimits limits, const Criteria& criteria,
                              Mode& mode);

}  // namespace cometune::comet
