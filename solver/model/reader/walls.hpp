#pragma once

#include <optional>
#include <vector>

#include "cometune/solver/model/geometry/cells.hpp"
#include "cometune/solver/model/problem.hpp"

namespace cometune::model {

/// A wall as the reader knows it.
struct WallSide {
  Expression inside;  ///< one side of one surface
  Link condition;

  Wall for_transport() const;
};

/// Reads the core's `walls`, in the coordinates of its results.
std::vector<WallSide> read_walls(const Entry& list);

/// Those that cut or touch a mesh, in the frame of its type. None if the mesh lies beyond them.
std::optional<std::vector<WallSide>> walls_at(const std::vector<WallSide>& walls, const Mesh& mesh,
                                              const MeshShape& shape);

/// The region inside all of them.
Expression within(const std::vector<WallSide>& walls);

}  // namespace cometune::model
