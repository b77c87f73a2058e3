#pragma once

#include <string>

#include "cometune/solver/core/parts/part.hpp"
#include "cometune/solver/core/settings.hpp"
#include "cometune/solver/core/solution.hpp"

namespace cometune::core {

/// Throws OutOfMemory if the solve would not fit, before anything is allocated.
void require_memory(const Part& part, const SolveSettings& settings);

/// From a problem to its answer: finds k roughly, loads or generates the responses, and solves.
/// If k then lies outside the span of a response, that one is made anew and the core solved again.
/// A checkpoint of the same problem takes the place of the settings' start. All ranks of the
/// part's team call this together.
Solution solve(const Part& part, SolveSettings settings);

/// What to change in a problem whose fundamental mode was not found.
std::string remedy_for_no_mode(const model::Problem& problem);

}  // namespace cometune::core
