#include "cometune/solver/model/geometry/geometry_digest.hpp"

#include <algorithm>
#include <cmath>

#include "cometune/solver/model/geometry/region.hpp"

namespace cometune::model {

Digest geometry_digest(const Geometry& geometry, const MeshShape& shape) {
  Digest digest;
  const auto add = [&digest](auto... values) {
    (digest.add(quantise(static_cast<double>(values), 1e-9)), ...);
  };
  const auto add_fill = [&](const Fill& fill) {
    add(fill.centre.x, fill.centre.y, static_cast<int>(fill.kind), fill.index, fill.pin);
  };
  add(shape.sides, shape.pitch, geometry.fills.size(), geometry.rings.size(),
      geometry.lattices.size(), geometry.branches.size());
  if (shape.is_oblong()) {
    add(shape.pitch_y);
  }
  add_fill(geometry.root);
  std::ranges::for_each(geometry.fills, add_fill);
  for (const Ring& ring : geometry.rings) {
    add(std::sqrt(ring.radius_squared), ring.material);
  }
  for (const Lattice& lattice : geometry.lattices) {
    add(lattice.first_fill);
    for (const LatticeAxis& axis : {lattice.column, lattice.row}) {
      add(axis.gradient.x, axis.gradient.y, axis.offset, axis.last);
    }
  }
  for (const Branch& branch : geometry.branches) {
    add(branch.origin.x, branch.origin.y, branch.linear.x, branch.linear.y, branch.quadratic,
        branch.bound, branch.below, branch.above);
    if (branch.varies_along_z()) {
      add(branch.origin_z, branch.linear_z, branch.quadratic_z, branch.axis.x, branch.axis.y);
    }
    if (branch.is_skew()) {
      add(branch.more_yy, branch.xy, branch.with_z.x, branch.with_z.y);
    }
    if (const TorusTerm& torus = branch.torus; branch.is_torus()) {
      add(torus.factor, torus.axis.x, torus.axis.y, torus.axis_z);
    }
  }
  return digest;
}

}  // namespace cometune::model
