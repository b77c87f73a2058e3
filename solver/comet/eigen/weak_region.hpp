#pragma once

#include <optional>
#include <vector>

#include "cometune/solver/comet/operators/crossings.hpp"
#include "cometune/solver/model/problem.hpp"

// Finding, from the neutrons that cross each face, the fuel that a converged mode says little of.

namespace cometune::comet {

/// The currents that are only weakly linked to the brightest fuel. They go by face, since one mesh
/// can shield two blocks from each other and reflect for both.
struct WeakRegion {
  std::vector<int> marks;  ///< [mesh][face], 1 for these and otherwise 0
  /// What their faces are sent less what they take in, relative to the whole core's currents.
  double imbalance = 0;
  double core_imbalance = 0;  ///< the same over all faces
  /// Of their dimmest fuel, against the core's brightest. As for the errors of pins, none counts
  /// as dimmer than a thousandth of the mean.
  double brightness = 1;
};

/// Nothing unless some fuel might have a chain reaction of its own: fuel that is far brighter than
/// its link to the rest, or so faint that it could be out of balance unnoticed. `error` is the
/// estimated one of the currents.
std::optional<WeakRegion> find_weak_region(const model::Problem& problem,
                                           const Crossings& crossings, double error);

}  // namespace cometune::comet
