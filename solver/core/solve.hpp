#pragma once

#include "cometune/solver/core/settings.hpp"
#include "cometune/solver/core/solution.hpp"

namespace cometune::core {

/// Makes the cache hold responses for the k that a pilot run finds, and returns that k.
double prepare_library(const model::Problem& problem, response::LibraryCache& cache);

/// Throws OutOfMemory if the solve would not fit, before anything is allocated.
void require_memory(const model::Problem& problem, const SolveSettings& settings);

/// From a problem to its answer: finds k roughly, loads or generates the responses, and solves.
/// If k then lies outside the span of a response, that one is made anew and the core solved again.
/// A checkpoint of the same problem takes the place of the settings' start.
Solution solve(const model::Problem& problem, SolveSettings settings);

}  // namespace cometune::core
