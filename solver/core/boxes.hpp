#pragma once

#include <vector>

#include "cometune/solver/core/parts/part.hpp"

namespace cometune::core {

/// The core's faces, gathered into boxes of a few meshes each way. The currents that cross a face
/// in both directions are nearly equal, so they are always in one box.
struct Boxes {
  explicit Boxes(const Part& part);

  static constexpr int width = 3;  ///< in meshes

  int count() const { return static_cast<int>(neighbours.size()); }

  std::vector<int> of_faces;                 ///< [mesh of the part][face]
  std::vector<std::vector<int>> neighbours;  ///< that one sweep reaches from each, itself included
  /// No box is a neighbour of two of one colour, so one sweep can probe all of those at once.
  std::vector<std::vector<int>> by_colour;
};

}  // namespace cometune::core
