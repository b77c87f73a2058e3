#pragma once

#include <span>

#include "cometune/solver/model/problem.hpp"

namespace cometune::meshing {

/// One mesh type made of those `layers` among the `types`, from the bottom up. Its pins are those
/// of each slice of each layer in turn, so its fissions are the layers' own, one after the other.
model::MeshType stacked(std::span<const model::MeshType> types, std::span<const int> layers);

}  // namespace cometune::meshing
