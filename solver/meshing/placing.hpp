#pragma once

#include <vector>

#include "cometune/solver/model/problem.hpp"

namespace cometune::meshing {

/// Where one mesh type's contents go in a larger mesh: they are turned, and then shifted.
struct Placement {
  int turns = 0;
  model::Point shift;
  double lift = 0;

  model::Point operator()(const model::MeshShape& shape, model::Point point) const;
};

/// Adds a copy of the part's geometry and materials to the whole, and returns the fill that is the
/// copy's root. Its pins are numbered on from the whole's, which the caller must then add.
model::Fill append_geometry(model::MeshType& whole, const model::MeshType& part,
                            const Placement& placement);

}  // namespace cometune::meshing
