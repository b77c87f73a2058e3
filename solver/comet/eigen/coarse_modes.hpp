#pragma once

#include <memory>

#include "cometune/solver/comet/eigen/coarse_problem.hpp"
#include "cometune/solver/comet/eigen/iteration.hpp"

namespace cometune::comet {

/// The fundamental modes of the low-order problem.
struct LowOrderModes {
  double k = 0;
  double lambda = 1;  ///< 1, unless k is at a limit
  double gap = 1;
  bool converged = true;
  Vector forward;
  Vector adjoint;
  std::unique_ptr<CoarseProblem> coarse;  ///< if one was used
};

/// Finds them by Newton steps that invert only a coarse problem; nothing if those do not get there.
std::optional<LowOrderModes> low_order_modes_by_aggregates(Vectors& vectors,
                                                           TabulatedOperator& sweep,
                                                           const Aggregates& aggregates,
                                                           KLimits limits, const Mode& start);

}  // namespace cometune::comet
