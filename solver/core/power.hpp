#pragma once

#include "cometune/solver/core/rates.hpp"

namespace cometune::core {

struct PowerOptions {
  bool chebyshev = false;  ///< filter the inner iterations
  InnerLimits inner;
};

/// The thesis' scheme: power iteration inside, and outside k = production / (absorption + leakage).
void solve_by_power_iteration(Vectors& vectors, TabulatedOperator& sweep, RateMeter& meter,
                              const PowerOptions& options, KLimits limits, const Criteria& criteria,
                              Mode& mode);

}  // namespace cometune::core
