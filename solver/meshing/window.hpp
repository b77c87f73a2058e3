#pragma once

#include <vector>

#include "cometune/solver/model/problem.hpp"

namespace cometune::meshing {

/// A box out of a square mesh, as a mesh type of its own.
struct Window {
  model::MeshType type;
  std::vector<int> whole_pins;  ///< by its pins, the whole mesh's pin that each is a part of
};

/// The box of that `shape` around `centre` and `z` in the whole. It holds only what reaches into
/// it, so equal boxes have one digest wherever they lie.
Window cut_out(const model::MeshType& whole, const model::MeshShape& shape, model::Point centre,
               double z);

}  // namespace cometune::meshing
