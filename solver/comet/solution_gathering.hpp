#pragma once

#include "cometune/solver/comet/settings.hpp"
#include "cometune/solver/comet/solution.hpp"

namespace cometune::comet {

// All ranks call these together.

/// Gives the lead the whole core's rates, importances and noise.
void gather_results(const Subdomain& domain, Solution& solution);

/// The whole core's low-order modes, on every rank.
LowOrderState shared_with_all(const Subdomain& domain, LowOrderState own);

/// Each rank's share of the lead's start, or nothing if the lead has none.
std::shared_ptr<const Restart> scattered(const Subdomain& domain,
                                         std::shared_ptr<const Restart> start);

/// By rank. `clocks` are those of the solution's iteration.
std::vector<RankReport> gather_reports(const Subdomain& domain, const SolveSettings& settings,
                                       const Solution& solution, ranks::Clocks clocks);

}  // namespace cometune::comet
