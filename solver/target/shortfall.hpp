#pragma once

#include <functional>
#include <string>

#include "cometune/solver/target/targeted_solver.hpp"

namespace cometune::target {

/// How a front end words what its user can do.
struct Wording {
  /// Spells a setting such as "max-applications".
  std::function<std::string(std::string name)> setting;
  std::string going_on;  ///< how to go on from the last iterate
  bool is_single_precision = false;
};

/// The warning for a solver's last results, if they did not converge. It names the remedy.
std::string why_unconverged(const TargetedSolver& solver, const results::Results& results,
                            const Wording& wording);

/// The warning for results that miss this bound on k.
std::string why_target_is_missed(const results::Results& results, double target,
                                 const Wording& wording);

}  // namespace cometune::target
