#pragma once

#include "cometune/solver/model/geometry/region.hpp"
#include "cometune/solver/model/geometry/surface.hpp"

// Cones, ellipsoids and all other surfaces of the second degree that are not round; and tori,
// which are quadrics with one more term.

namespace cometune::model {

/// Reads the factors of x², y², z², xy, yz, xz, x, y, z and 1.
Surface read_quadric(const Entry& entry);

Surface read_torus(const Entry& entry);

/// The upright surface that has the quadric's section at that height.
Surface section_of(const Surface& quadric, double z);

/// Appends short segments that follow an upright quadric through a box, by marching squares.
void trace_conic(const Surface& quadric, const Box& box, Curves& curves);

}  // namespace cometune::model
