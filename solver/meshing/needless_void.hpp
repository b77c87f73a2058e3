#pragma once

#include <vector>

#include "cometune/solver/model/problem.hpp"

namespace cometune::meshing {

/// By mesh, whether it is a void from which no neutron ever returns to matter.
///
/// That holds if the mesh lies beyond a plane that has all matter behind it. A neutron there moves
/// away from the plane. With d the plane's normal, it goes on doing so if d · n ≤ 0 for the outward
/// normal n of every reflective or periodic face.
std::vector<bool> find_needless_void(const model::Problem& problem);

}  // namespace cometune::meshing
