#pragma once

#include <vector>

#include "cometune/solver/model/problem.hpp"

namespace cometune::core {

/// The rank of each mesh. The core is halved again and again: across x, y or z, or between mesh
/// types, whichever leaves the slower side less to do. A side pays for its meshes, for each type
/// whose matrices it must hold, and for the faces that are cut. With more ranks than meshes, the
/// last ranks get none.
std::vector<int> partition(const model::Problem& problem, int ranks);

}  // namespace cometune::core
