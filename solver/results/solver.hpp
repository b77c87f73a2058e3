#pragma once

#include <optional>

#include "cometune/solver/results/results.hpp"

namespace cometune::results {

/// Finds a core's k and powers. It lives across solves, and may keep whatever makes the next one
/// cheaper.
class Solver {
 public:
  virtual ~Solver() = default;

  /// All of the solver's ranks call this together, and only the lead gets the results.
  virtual std::optional<Results> solve(const model::Problem& problem) = 0;
};

}  // namespace cometune::results
