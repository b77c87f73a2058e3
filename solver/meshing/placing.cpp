#include "cometune/solver/meshing/placing.hpp"

#include <algorithm>

#include "cometune/solver/model/geometry/region.hpp"

namespace cometune::meshing {
namespace {

using model::Fill;

int count_of(const auto& items) {
  return static_cast<int>(items.size());
}

int material_in(model::MeshType& whole, const model::Material& material) {
  const auto is_same = [&](const model::Material& other) {
    return other.name == material.name && other.signed_series == material.signed_series;
  };
  const auto index =
      static_cast<int>(std::ranges::find_if(whole.materials, is_same) - whole.materials.begin());
  if (index == count_of(whole.materials)) {
    whole.materials.push_back(material);
  }
  return index;
}

}  // namespace

model::Point Placement::operator()(const model::MeshShape& shape, model::Point point) const {
  return model::Motion{turns}(shape, point) + shift;
}

Fill append_geometry(model::MeshType& whole, const model::MeshType& part,
                     const Placement& placement) {
  model::Geometry& all = whole.geometry;
  const model::Geometry& own = part.geometry;
  const int fills = count_of(all.fills);
  const int rings = count_of(all.rings);
  const int lattices = count_of(all.lattices);
  const int branches = count_of(all.branches);
  const auto turned = [&](model::Point direction) {
    return model::Motion{placement.turns}(part.shape, direction);
  };
  const auto moved_target = [&](int target) {
    return target < 0 ? target - fills : target + branches;
  };
  const auto moved_fill = [&](Fill fill) {
    if (fill.kind == Fill::Kind::cells) {
      fill.index = moved_target(fill.index);
    } else {
      fill.index += fill.kind == Fill::Kind::rings ? rings : lattices;
    }
    fill.centre = placement(part.shape, fill.centre);
    fill.pin += fill.pin < 0 ? 0 : count_of(whole.pins);
    return fill;
  };
  std::ranges::transform(own.fills, std::back_inserter(all.fills), moved_fill);
  for (model::Ring ring : own.rings) {
    ring.material = ring.material < 0 ? -1 : material_in(whole, part.materials[ring.material]);
    all.rings.push_back(ring);
  }
  for (model::Lattice lattice : own.lattices) {
    lattice.first_fill += fills;
    for (model::LatticeAxis* axis : {&lattice.column, &lattice.row}) {
      axis->gradient = turned(axis->gradient);
      axis->offset -= dot(axis->gradient, placement.shift);
    }
    all.lattices.push_back(lattice);
  }
  for (model::Branch branch : own.branches) {
    branch.below = moved_target(branch.below);
    branch.above = moved_target(branch.above);
    branch = branch.turned(turned({1, 0}));
    branch.origin = branch.origin + placement.shift;
    branch.origin_z += placement.lift;
    all.branches.push_back(branch);
  }
  return moved_fill(own.root);
}

}  // namespace cometune::meshing
