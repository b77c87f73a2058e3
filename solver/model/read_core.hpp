#pragma once

#include "cometune/solver/model/problem.hpp"
#include "cometune/solver/model/universes.hpp"

namespace cometune::model {

/// Reads `core` into the problem's types, meshes and warnings.
void read_core(const Entry& core, Universes& universes, Problem& problem);

}  // namespace cometune::model
