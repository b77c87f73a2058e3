#pragma once

#include <vector>

#include "cometune/solver/core/parts/part.hpp"
#include "cometune/solver/core/settings.hpp"
#include "cometune/solver/core/solution.hpp"

// Moves values that go mesh by mesh between the parts' order and the core's. All ranks call these.

namespace cometune::core {

/// The whole core's values on the lead, and none on the others. Each mesh has as many.
std::vector<float> gathered(const Part& part, std::vector<float> own);

/// Gives the lead the whole core's rates, importances and noise.
void gather_results(const Part& part, Solution& solution);

/// The whole core's values, `width` for each mesh, on every rank.
std::vector<double> shared_with_all(const Part& part, std::vector<double> own, int width);

/// The whole core's low-order modes, on every rank.
LowOrderState shared_with_all(const Part& part, LowOrderState own);

/// Each rank's share of the lead's start, or nothing if the lead has none.
std::shared_ptr<const Restart> dealt(const Part& part, std::shared_ptr<const Restart> start);

/// By rank. `clocks` are those of the solution's iteration.
std::vector<RankReport> gather_reports(const Part& part, const SolveSettings& settings,
                                       const Solution& solution, ranks::Clocks clocks);

}  // namespace cometune::core
