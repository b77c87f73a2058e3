#pragma once

#include "cometune/base/digest.hpp"
#include "cometune/solver/model/geometry.hpp"

namespace cometune::model {

/// Of all but the height and the cross sections. Numbers are rounded, as sines differ in the last
/// bit between machines.
Digest geometry_digest(const Geometry& geometry, const MeshShape& shape);

}  // namespace cometune::model
