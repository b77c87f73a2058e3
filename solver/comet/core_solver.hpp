#pragma once

#include "cometune/solver/comet/decomposition/subdomain.hpp"
#include "cometune/solver/comet/operators/operators.hpp"
#include "cometune/solver/comet/response/responses.hpp"
#include "cometune/solver/comet/settings.hpp"
#include "cometune/solver/comet/solution.hpp"

namespace cometune::comet {

/// Solves with the library as it is, starting from `k`. If the answer lies outside the library's
/// span, the solution's k is only an estimate of where; the caller must check.
Solution solve_core(const Subdomain& domain, const Responses& responses,
                    const SolveSettings& settings, double k, OperatorStore& store);

}  // namespace cometune::comet
