#pragma once

#include <vector>

#include "cometune/solver/model/geometry.hpp"
#include "cometune/solver/model/geometry/cells.hpp"
#include "cometune/solver/model/geometry/region.hpp"

namespace cometune::model {

/// A CSG cell in the coordinates of its mesh.
struct PlacedCell {
  Expression region;
  Box box;
  Heights heights;
  int line = 0;
  int fill = 0;  ///< in Geometry::fills
};

/// Appends branches that find the cell around a point, and go to the target `otherwise` if there is
/// none. Returns the target to start from.
int add_cell_search(std::vector<Branch>& branches, const std::vector<PlacedCell>& cells,
                    int otherwise);

}  // namespace cometune::model
