#pragma once

#include "cometune/solver/core/settings.hpp"
#include "cometune/solver/core/solution.hpp"

namespace cometune::core {

/// Makes the cache hold responses for the k that a pilot run finds, and returns that k.
double prepare_library(const model::Problem& problem, response::LibraryCache& cache);

/// From a problem to its answer: finds k roughly, loads or generates the responses, and solves.
/// If k then lies outside the span of a response, that one is made anew and the core solved again.
Solution solve(const model::Problem& problem, const SolveSettings& settings);

}  // namespace cometune::core
