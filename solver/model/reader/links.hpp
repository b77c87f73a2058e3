#pragma once

#include "cometune/solver/model/map.hpp"
#include "cometune/solver/model/problem.hpp"

namespace cometune::model {

/// Fills in every mesh's links from its neighbours, their images and the core's `boundary`. `map`
/// is the map of any layer, as all have the same outline.
void link_meshes(Problem& problem, const MeshShape& shape, const Map& map, const Entry& boundary);

}  // namespace cometune::model
