#include "cometune/solver/model/geometry/symmetry.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "cometune/solver/model/geometry/heights.hpp"

namespace cometune::model {
namespace {

bool keeps_surfaces(const std::vector<Surface>& surfaces, const MeshShape& shape, Motion motion,
                    double z_sign) {
  std::set<std::array<double, 10>> keys;
  for (const Surface& surface : surfaces) {
    keys.insert(surface.key());
  }
  return std::ranges::all_of(surfaces, [&](Surface image) {
    image.point = motion(shape, image.point);
    image.normal = motion(shape, image.normal);
    image.axis = motion(shape, image.axis);
    image.z *= z_sign;
    image.normal_z *= z_sign;
    return keys.contains(image.key());
  });
}

/// The motion, with z multiplied by `z_sign`, if that keeps the mesh as it is.
std::optional<Symmetry> prove(const Layout& layout, const MeshShape& shape, const Region& whole,
                              Motion motion, double z_sign = 1) {
  const std::vector<Surface>& varying = layout.varying_surfaces;
  if (layout.has_quadrics || !shape.can_turn(motion.turns) ||
      !keeps_surfaces(varying, shape, motion, z_sign)) {
    return std::nullopt;
  }
  const Motion inverse = motion.inverse(shape);
  Curves upright = layout.edges;
  for (const Curve& curve : layout.edges) {
    upright.push_back({inverse(shape, curve.from), inverse(shape, curve.to), curve.radius});
  }

  const GeometryView geometry = layout.geometry.view();
  std::vector<int> images(layout.pins.size(), -1);
  bool broken = false;
  for (const double z : telling_heights(varying, whole.heights, whole)) {
    Curves curves = upright;
    for (const Surface& surface : varying) {
      list_curves(shadow({Expression::Kind::negative_side, surface}, {z, z}), whole.box, curves);
    }
    whole.spend(100 * curves.size());
    remove_repeats(curves);
    const Region overlay = whole.part(whole.box, curves, [](Point) { return true; });
    overlay.sweep([&](Point point, double /*west*/, double /*east*/) {
      if (!shape.contains(point)) {
        return false;
      }
      const Location here = geometry.locate(point, z);
      const Location there = geometry.locate(motion(shape, point), z_sign * z);
      if (here.material == there.material && here.pin >= 0 && images[here.pin] < 0) {
        images[here.pin] = there.pin;
      }
      const bool differs =
          here.material != there.material || (here.pin >= 0 && images[here.pin] != there.pin);
      broken = differs && overlay.clear_of_curves(point);
      return broken;
    });
    if (broken) {
      return std::nullopt;
    }
  }

  std::vector<int> sorted = images;
  std::ranges::sort(sorted);
  const bool one_to_one =
      sorted.empty() || (sorted.front() >= 0 && std::ranges::adjacent_find(sorted) == sorted.end());
  if (!one_to_one) {
    return std::nullopt;
  }
  return Symmetry{motion, images};
}

/// `second` after `first`.
Symmetry compose(const Symmetry& second, const Symmetry& first, const MeshShape& shape) {
  Symmetry both{second.motion.after(shape, first.motion)};
  for (const int image : first.pin_images) {
    both.pin_images.push_back(second.pin_images[image]);
  }
  return both;
}

}  // namespace

std::vector<Symmetry> find_symmetries(const Layout& layout, const MeshShape& shape,
                                      const Region& whole) {
  std::vector<Symmetry> group(1);
  group[0].pin_images.resize(layout.pins.size());
  std::iota(group[0].pin_images.begin(), group[0].pin_images.end(), 0);

  // Every such group is made by its least turn and any one of its mirrors.
  for (int turns = 1; turns <= shape.sides / 2 && group.size() == 1; ++turns) {
    if (const auto least = prove(layout, shape, whole, {turns})) {
      for (Symmetry next = *least; next.motion.turns != 0; next = compose(*least, next, shape)) {
        group.push_back(next);
      }
    }
  }
  const int rotations = static_cast<int>(group.size());
  for (int turns = 0; turns < shape.sides / rotations; ++turns) {
    if (const auto mirror = prove(layout, shape, whole, {turns, true})) {
      for (int rotation = 0; rotation < rotations; ++rotation) {
        group.push_back(compose(group[rotation], *mirror, shape));
      }
      break;
    }
  }
  return group;
}

bool is_same_upside_down(const Layout& layout, const MeshShape& shape, const Region& whole) {
  if (layout.varying_surfaces.empty()) {
    return true;
  }
  const std::optional<Symmetry> flip = prove(layout, shape, whole, {}, -1);
  return flip && std::ranges::is_sorted(flip->pin_images);
}

}  // namespace cometune::model
