#pragma once

#include <vector>

#include "cometune/solver/comet/decomposition/subdomain.hpp"

namespace cometune::comet {

/// The core's faces, gathered into aggregates of a few meshes each way. The currents that cross a
/// face in both directions are nearly equal, so they are always in one aggregate.
struct Aggregates {
  explicit Aggregates(const Subdomain& domain);

  static constexpr int width = 3;  ///< in meshes

  int count() const { return static_cast<int>(neighbours.size()); }

  std::vector<int> of_faces;                 ///< [mesh of the subdomain][face]
  std::vector<std::vector<int>> neighbours;  ///< that one sweep reaches from each, itself included
  /// No aggregate is a neighbour of two of one colour, so one sweep can probe all of those at once.
  std::vector<std::vector<int>> by_colour;
};

}  // namespace cometune::comet
