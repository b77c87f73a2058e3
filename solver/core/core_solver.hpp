#pragma once

#include "cometune/solver/core/parts/part.hpp"
#include "cometune/solver/core/responses.hpp"
#include "cometune/solver/core/settings.hpp"
#include "cometune/solver/core/solution.hpp"

namespace cometune::core {

/// Solves with the library as it is, starting from `k`. If the answer lies outside the library's
/// span, the solution's k is only an estimate of where; the caller must check.
Solution solve_core(const Part& part, const Responses& responses, const SolveSettings& settings,
                    double k);

/// The same on one rank.
Solution solve_core(const model::Problem& problem, const response::Library& library,
                    const SolveSettings& settings, double k);

}  // namespace cometune::core
