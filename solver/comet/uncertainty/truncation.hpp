#pragma once

#include <optional>

#include "cometune/solver/comet/eigen/newton_step.hpp"
#include "cometune/solver/comet/operators/operators.hpp"
#include "cometune/solver/comet/uncertainty/power_changes.hpp"

namespace cometune::comet {

/// What the answer owes to the highest degrees of its expansion. While a series converges, that is
/// more than all the degrees beyond it would add.
struct Truncation {
  double k_by_space = 0;
  double k_by_angle = 0;
  std::vector<double> slices;  ///< as `Rates::fissions`, and relative to them
};

/// Takes the highest degrees of space, and then those of angle, out of the currents J, and follows
/// that through the core by one Newton step on P M R(k) P J = P J, where P keeps the rest. Symmetry
/// often leaves an odd degree empty, so the even one below it goes too. An order under 2 has no
/// degree to spare, and gives nothing.
std::optional<Truncation> truncation_of(Vectors& vectors, const Subdomain& domain,
                                        Operators& operators, NewtonStep& newton, const Mode& mode,
                                        const PowerChanges& changes);

}  // namespace cometune::comet
