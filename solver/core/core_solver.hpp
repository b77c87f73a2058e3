#pragma once

#include "cometune/solver/core/settings.hpp"
#include "cometune/solver/core/solution.hpp"

namespace cometune::core {

/// What a solve by this method asks of the kernels: the full-order sweep, then the low-order one.
std::vector<kernels::Workload> sweep_workloads(const model::Problem& problem, Method method);

/// Solves with the library as it is, starting from `k`. If the answer lies outside the library's
/// span, the solution's k is only an estimate of where; the caller must check.
Solution solve_core(const model::Problem& problem, const response::Library& library,
                    const SolveSettings& settings, double k);

}  // namespace cometune::core
