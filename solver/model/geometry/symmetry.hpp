#pragma once

#include <vector>

#include "cometune/solver/model/geometry/layout.hpp"
#include "cometune/solver/model/problem.hpp"

namespace cometune::model {

/// The motions that keep every material in place and take whole pins onto pins, the identity first.
///
/// The mesh's edges and their images cut it into areas. In each, neither the material nor the
/// material at the image can change, so comparing them at one point of every area is a proof.
/// Surfaces that vary along z must be taken onto each other, and the areas are then compared in the
/// sections of `telling_heights`. A mesh with quadrics is given no symmetry.
std::vector<Symmetry> find_symmetries(const Layout& layout, const MeshShape& shape,
                                      const Region& whole);

bool is_same_upside_down(const Layout& layout, const MeshShape& shape, const Region& whole);

}  // namespace cometune::model
