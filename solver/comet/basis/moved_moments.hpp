#pragma once

#include "cometune/kernels/sparse_map.hpp"
#include "cometune/solver/comet/basis/basis.hpp"

namespace cometune::response {

/// A motion of a mesh, and perhaps z → −z as well.
struct Move {
  model::Motion motion;
  bool upside_down = false;

  int face(const model::MeshShape& shape, int original) const {
    const bool swaps = upside_down && original >= shape.sides;
    return swaps ? shape.opposite(original) : motion.face(shape, original);
  }
};

/// The orthogonal matrix that takes a mesh's moments to those of the moved neutrons.
kernels::Pattern moved_moments(const Basis& basis, Move move);

/// The factor on a function's moment when neutrons pass through a face into the next mesh, whose
/// tangent runs the other way. A reflective face changes no moment.
double passing_sign(const Basis& basis, int face, int function);

}  // namespace cometune::response
