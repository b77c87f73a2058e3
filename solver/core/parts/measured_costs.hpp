#pragma once

#include "cometune/ranks/team.hpp"
#include "cometune/solver/core/parts/partition.hpp"
#include "cometune/solver/core/settings.hpp"

namespace cometune::core {

/// From timings on the first rank with each kind of device. They are kept in the cache, so that a
/// core is divided alike in every run and its parts' profiles stay exact. All ranks call this
/// together, and get the same costs.
Costs measured_costs(const model::Problem& problem, ranks::Team& team,
                     const SolveSettings& settings);

}  // namespace cometune::core
