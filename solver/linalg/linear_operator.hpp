#pragma once

#include <cstdint>
#include <functional>

#include "cometune/solver/linalg/vectors.hpp"

namespace cometune::linalg {

/// y ← A x, for vectors that do not overlap. It is all that a Krylov method knows of A.
using LinearOperator = std::function<void(Span x, Span y)>;

/// When an iteration should stop. `State` is what the method knows of its iterate.
template <class State>
struct StoppingCriterion {
  std::function<bool(const State&)> is_met;
  std::int64_t most_applications = 0;
};

}  // namespace cometune::linalg
