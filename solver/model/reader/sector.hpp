#pragma once

#include <span>
#include <vector>

#include "cometune/solver/model/map.hpp"
#include "cometune/solver/model/problem.hpp"

namespace cometune::model {

/// How a map makes up the whole core.
struct Sector {
  std::vector<Motion> motions = {Motion{}};  ///< about the centre, the identity first
  Point centre;                              ///< from the middle of the map
};

/// Reads the core's `symmetry`. The maps are those of its layers.
Sector read_sector(const Entry& entry, std::span<const Map> maps);

/// Refuses meshes that the symmetry contradicts, and counts the copies of each.
void count_copies(const Entry& entry, Problem& problem);

}  // namespace cometune::model
