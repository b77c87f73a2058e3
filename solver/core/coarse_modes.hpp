#pragma once

#include <memory>

#include "cometune/solver/core/coarse_problem.hpp"
#include "cometune/solver/core/iteration.hpp"

namespace cometune::core {

/// Takes `mode` and `adjoint` from a start to the low-order problem's fundamental modes, by Newton
/// steps that invert only a coarse problem, and returns that. If they do not get there it returns
/// nothing, and leaves both as they were.
std::unique_ptr<CoarseProblem> solve_with_boxes(Vectors& vectors, TabulatedOperator& sweep,
                                                const Boxes& boxes, KLimits limits, Mode& mode,
                                                Vector& adjoint);

}  // namespace cometune::core
