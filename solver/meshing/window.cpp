#include "cometune/solver/meshing/window.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>

#include "cometune/solver/model/geometry/geometry_digest.hpp"
#include "cometune/solver/model/geometry/region.hpp"

namespace cometune::meshing {
namespace {

using model::Fill;
using model::Point;

struct Range {
  double low = 0;
  double high = 0;

  Range operator+(Range other) const { return {low + other.low, high + other.high}; }
};

/// Of (quadratic · x + linear) · x, for x within `reach` of `middle`.
Range range_of(double quadratic, double linear, double middle, double reach) {
  const auto value = [&](double x) { return (quadratic * x + linear) * x; };
  const double vertex = quadratic == 0 ? middle : -linear / (2 * quadratic);
  const auto [low, high] = std::minmax({value(middle - reach), value(middle + reach),
                                        value(std::clamp(vertex, middle - reach, middle + reach))});
  return {low, high};
}

/// Of factor · x · y.
Range range_of_product(double factor, Range x, Range y) {
  const auto [low, high] = std::minmax({factor * x.low * y.low, factor * x.low * y.high,
                                        factor * x.high * y.low, factor * x.high * y.high});
  return {low, high};
}

/// The number of `item` in `items`, to which it is added if it is new.
int number_of(int item, std::map<int, int>& numbers, std::vector<int>& items) {
  const auto [found, is_new] = numbers.try_emplace(item, items.size());
  if (is_new) {
    items.push_back(item);
  }
  return found->second;
}

/// Copies a geometry around a new origin, without the parts that do not reach into a box there.
class Pruner {
 public:
  model::Geometry geometry;
  std::vector<int> pins;       ///< the whole's, as they are met
  std::vector<int> materials;  ///< the same

  /// A surface that lies in a wall of the box does not reach into it.
  Pruner(const model::Geometry& whole, const model::MeshShape& shape, Point centre, double z)
      : whole_(whole),
        centre_(centre),
        z_(z),
        reach_(shape.pitch / 2 - model::sliver),
        reach_z_(std::max(shape.height / 2 - model::sliver, 0.0)) {
    geometry.root = pruned(whole.root);
  }

 private:
  Fill pruned(const Fill& fill) {
    if (fill.kind == Fill::Kind::rings) {
      return pruned_rings(fill);
    }
    const std::pair key(fill.kind, fill.index);
    if (!fills_.contains(key)) {
      fills_[key] = fill.kind == Fill::Kind::cells ? pruned_cells(fill) : pruned_lattice(fill);
    }
    return fills_[key];
  }

  Fill pruned_rings(const Fill& fill) {
    const Point offset = centre_ - fill.centre;
    const Range squares = range_of(1, 0, offset.x, reach_) + range_of(1, 0, offset.y, reach_);
    Fill own{.index = static_cast<int>(geometry.rings.size())};
    const model::Ring* ring = &whole_.rings[fill.index];
    while (ring->radius_squared <= squares.low) {
      ++ring;
    }
    for (;; ++ring) {
      const int material =
          ring->material < 0 ? -1 : number_of(ring->material, material_numbers_, materials);
      const bool is_last = ring->radius_squared >= squares.high;
      geometry.rings.push_back({is_last ? HUGE_VAL : ring->radius_squared, material, ring->fuel});
      if (ring->fuel) {
        own.pin = number_of(fill.pin, pin_numbers_, pins);
      }
      if (is_last) {
        return own;
      }
      own.centre = fill.centre - centre_;
    }
  }

  Fill pruned_cells(const Fill& fill) {
    const int target = past_sure_branches(fill.index);
    return target < 0 ? pruned(whole_.fills[~target])
                      : Fill{.kind = Fill::Kind::cells, .index = pruned_target(target)};
  }

  /// Follows those branches that send the whole box one way.
  int past_sure_branches(int target) const {
    while (target >= 0) {
      const model::Branch& branch = whole_.branches[target];
      const Point offset = centre_ - branch.origin;
      const Range x = range_of(0, 1, offset.x, reach_);
      const Range y = range_of(0, 1, offset.y, reach_);
      const Range z = range_of(0, 1, z_ - branch.origin_z, reach_z_);
      const Range range =
          range_of_product(branch.xy, x, y) + range_of_product(branch.with_z.x, x, z) +
          range_of_product(branch.with_z.y, y, z) +
          range_of(branch.quadratic, branch.linear.x, offset.x, reach_) +
          range_of(branch.quadratic + branch.more_yy, branch.linear.y, offset.y, reach_) +
          range_of(branch.quadratic_z, branch.linear_z, z_ - branch.origin_z, reach_z_) +
          range_of(-1, 0, dot(branch.axis, offset), reach_along(branch.axis)) +
          range_of(0, branch.torus.factor,
                   branch.torus.distance(offset.x, offset.y, z_ - branch.origin_z),
                   std::hypot(reach_, reach_, reach_z_));
      if (range.low < branch.bound && branch.bound <= range.high) {
        break;
      }
      target = range.high < branch.bound ? branch.below : branch.above;
    }
    return target;
  }

  int pruned_target(int given) {
    const int target = past_sure_branches(given);
    if (targets_.contains(target)) {
      return targets_[target];
    }
    if (target < 0) {
      const Fill fill = pruned(whole_.fills[~target]);
      geometry.fills.push_back(fill);
      return targets_[target] = -static_cast<int>(geometry.fills.size());
    }
    model::Branch branch = whole_.branches[target];
    branch.origin = branch.origin - centre_;
    branch.origin_z -= z_;
    branch.below = pruned_target(branch.below);
    branch.above = pruned_target(branch.above);
    geometry.branches.push_back(branch);
    return targets_[target] = static_cast<int>(geometry.branches.size()) - 1;
  }

  Fill pruned_lattice(const Fill& fill) {
    const model::Lattice& lattice = whole_.lattices[fill.index];
    model::Lattice own = lattice;
    const int first_column = narrow(own.column, fill.kind);
    const int first_row = narrow(own.row, fill.kind);
    own.columns = static_cast<int>(own.column.last) + 1;
    std::vector<Fill> cells;
    for (int row = 0; row <= own.row.last; ++row) {
      const int first = lattice.first_fill + (first_row + row) * lattice.columns + first_column;
      for (int column = 0; column < own.columns; ++column) {
        cells.push_back(pruned(whole_.fills[first + column]));
      }
    }
    if (cells.size() == 1) {
      return cells.front();
    }
    own.first_fill = static_cast<int>(geometry.fills.size());
    geometry.fills.insert(geometry.fills.end(), cells.begin(), cells.end());
    geometry.lattices.push_back(own);
    return {.kind = fill.kind, .index = static_cast<int>(geometry.lattices.size()) - 1};
  }

  /// Leaves an axis with the cells that the box reaches, and returns the first one's old number.
  int narrow(model::LatticeAxis& axis, Fill::Kind kind) const {
    const double middle = dot(axis.gradient, centre_) + axis.offset;
    const double reach = reach_along(axis.gradient);
    // A point belongs to one of the hexagons at the corners of its rhombus.
    const double beyond = kind == Fill::Kind::hexagonal_lattice ? 1 : 0;
    const double first = std::clamp(std::floor(middle - reach), 0.0, axis.last);
    const double last = std::clamp(std::floor(middle + reach) + beyond, 0.0, axis.last);
    axis.offset = middle - first;
    axis.last = last - first;
    return static_cast<int>(first);
  }

  double reach_along(Point direction) const {
    return reach_ * (std::fabs(direction.x) + std::fabs(direction.y));
  }

  const model::Geometry& whole_;
  Point centre_;
  double z_;
  double reach_;  ///< from the centre to a wall
  double reach_z_;
  std::map<std::pair<Fill::Kind, int>, Fill> fills_;
  std::map<int, int> targets_;
  std::map<int, int> pin_numbers_;
  std::map<int, int> material_numbers_;
};

/// Those of the whole that leave the window where it is.
std::vector<model::Symmetry> inherited_symmetries(const model::MeshType& whole,
                                                  const std::vector<int>& whole_pins,
                                                  Point centre) {
  std::vector<int> own_pins(whole.pins.size(), -1);
  for (int pin = 0; pin < whole_pins.size(); ++pin) {
    own_pins[whole_pins[pin]] = pin;
  }
  std::vector<model::Symmetry> kept;
  for (const model::Symmetry& symmetry : whole.symmetries) {
    const Point step = symmetry.motion(whole.shape, centre) - centre;
    model::Symmetry own{symmetry.motion};
    for (const int pin : whole_pins) {
      own.pin_images.push_back(own_pins[symmetry.pin_images[pin]]);
    }
    // Pruning may have left a pin from outside the window, and not its image.
    if (dot(step, step) < model::sliver * model::sliver &&
        std::ranges::count(own.pin_images, -1) == 0) {
      kept.push_back(std::move(own));
    }
  }
  return kept;
}

std::string digest_of(const model::MeshType& type) {
  Digest digest = model::geometry_digest(type.geometry, type.shape);
  digest.add(model::quantise(type.shape.height, 1e-9));
  for (const model::Material& material : type.materials) {
    digest.add(material.fuel).add(material.total).add(material.absorption).add(material.fission);
    digest.add(material.nu_fission).add(material.chi).add(material.scatter);
  }
  for (const model::Symmetry& symmetry : type.symmetries) {
    digest.add(symmetry.motion.turns).add(symmetry.motion.mirrored);
  }
  return digest.add(type.same_upside_down).hex();
}

}  // namespace

Window cut_out(const model::MeshType& whole, const model::MeshShape& shape, Point centre,
               double z) {
  Pruner pruner(whole.geometry, shape, centre, z);
  model::MeshType type{.name = "part of " + whole.name,
                       .shape = shape,
                       .geometry = std::move(pruner.geometry),
                       .pin_details = whole.pin_details};
  for (const int material : pruner.materials) {
    type.materials.push_back(whole.materials[material]);
  }
  for (const int pin : pruner.pins) {
    type.pins.push_back(whole.pins[pin] - centre);
    for (model::PinPiece::Stretch& stretch :
         type.pieces.emplace_back(whole.pieces[pin]).stretches) {
      stretch.bottom -= z;
      stretch.top -= z;
    }
  }
  type.symmetries = type.geometry.rings.size() == 1
                        ? every_symmetry(type)
                        : inherited_symmetries(whole, pruner.pins, centre);
  type.same_upside_down = !type.varies_along_z() || (whole.same_upside_down && z == 0);
  type.digest = digest_of(type);
  return {std::move(type), std::move(pruner.pins)};
}

}  // namespace cometune::meshing
