#pragma once

#include <optional>
#include <vector>

#include "cometune/solver/model/problem.hpp"

// Finding, from the neutrons that cross each face, the fuel that a converged mode says little of.

namespace cometune::core {

/// Neutrons of all groups, as [mesh][face] over the whole core.
struct Crossings {
  std::vector<double> incoming;
  std::vector<double> outgoing;  ///< as each mesh's response to `incoming` gives them
};

/// The meshes that are only weakly linked to the brightest fuel.
struct Outskirts {
  std::vector<int> marks;  ///< by mesh, 1 for these and otherwise 0
  /// What the meshes are sent less what they take in, relative to the whole core's inflow.
  double imbalance = 0;
  double core_imbalance = 0;  ///< the same over all meshes
};

/// Nothing unless some fuel might have a chain reaction of its own: fuel that is far brighter than
/// its link to the rest, or so faint that it could be out of balance unnoticed. `error` is the
/// estimated one of the currents.
std::optional<Outskirts> find_outskirts(const model::Problem& problem, const Crossings& crossings,
                                        double error);

}  // namespace cometune::core
