#pragma once

#include "cometune/solver/comet/eigen/iteration.hpp"
#include "cometune/solver/comet/operators/tabulated_operator.hpp"

namespace cometune::comet {

/// Finds the k at which λ(k) = 1: Arnoldi's method inside, and outside a secant on ln λ against
/// ln k. Transposed, it finds the adjoint mode.
void solve_by_arnoldi(Vectors& vectors, TabulatedOperator& sweep, kernels::Direction direction,
                      KLimits limits, const Criteria& criteria, Mode& mode);

}  // namespace cometune::comet
