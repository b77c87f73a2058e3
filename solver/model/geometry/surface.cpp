#include "cometune/solver/model/geometry/surface.hpp"

#include "cometune/solver/model/geometry/quadric.hpp"

namespace cometune::model {
namespace {

Surface plane_surface(Triple normal, double offset) {
  const double length = std::hypot(normal.across.x, normal.across.y, normal.z);
  const double distance = offset / (length * length);
  return {.point = distance * normal.across,
          .normal = 1 / length * normal.across,
          .z = distance * normal.z,
          .normal_z = normal.z / length};
}

Point read_level_axis(const Entry& entry) {
  const Point axis = entry.point();
  const double length = std::hypot(axis.x, axis.y);
  if (length < sliver) {
    entry.fail("the axis has no length; give a direction such as [1, 1]");
  }
  return 1 / length * axis;
}

Surface read_round_surface(const Entry& shape, const std::string& kind) {
  const bool is_level = kind == "level_cylinder";
  shape.allow(is_level ? Names{"radius", "centre", "axis"} : Names{"radius", "centre"});
  const Entry* centre = shape.find("centre");
  const double radius = shape.at("radius").length();
  if (kind == "sphere" || is_level) {
    const auto [point, z] = centre != nullptr ? read_triple(*centre) : Triple{};
    const Point axis = is_level ? read_level_axis(shape.at("axis")) : Point{};
    return {.point = point, .radius = radius, .z = z, .curved_in_z = true, .axis = axis};
  }
  // A cylinder's centre is the two coordinates across its axis.
  const auto [first, second] = centre != nullptr ? centre->point() : Point{};
  if (kind == "cylinder") {
    return {.point = {first, second}, .radius = radius};
  }
  const bool along_x = kind == "x_cylinder";
  return {.point = along_x ? Point{0, first} : Point{first, 0},
          .radius = radius,
          .z = second,
          .curved_in_z = true,
          .axis = along_x ? Point{1, 0} : Point{0, 1}};
}

}  // namespace

Surface read_surface(const Entry& entry) {
  const Entry& shape =
      entry.one_of({"x_plane", "y_plane", "z_plane", "plane", "cylinder", "x_cylinder",
                    "y_cylinder", "level_cylinder", "sphere", "quadric", "torus"});
  const std::string kind = as_keyword(shape.key());
  if (kind == "quadric") {
    return read_quadric(shape);
  }
  if (kind == "torus") {
    return read_torus(shape);
  }
  if (!kind.ends_with("plane")) {
    return read_round_surface(shape, kind);
  }
  if (kind != "plane") {
    const auto along = [&kind](char axis) { return kind.front() == axis ? 1.0 : 0.0; };
    return plane_surface({{along('x'), along('y')}, along('z')}, shape.coordinate());
  }
  shape.allow({"normal", "offset"});
  const Triple normal = read_triple(shape.at("normal"));
  if (std::hypot(normal.across.x, normal.across.y, normal.z) < sliver) {
    shape.at("normal").fail("the normal has no length; give a direction such as [1, 1]");
  }
  return plane_surface(normal, shape.at("offset").coordinate());
}

Branch Surface::branch(int below, int above) const {
  if (quadric) {
    Branch placed = *quadric;
    placed.origin = point;
    placed.origin_z = z;
    placed.below = below;
    placed.above = above;
    return placed;
  }
  return {.origin = point,
          .linear = normal,
          .quadratic = radius > 0 ? 1.0 : 0.0,
          .bound = radius * radius,
          .below = below,
          .above = above,
          .origin_z = z,
          .linear_z = normal_z,
          .quadratic_z = curved_in_z ? 1.0 : 0.0,
          .axis = axis};
}

std::array<double, 10> Surface::key() const {
  std::array<double, 10> numbers{};
  if (radius > 0) {
    const Point nearest = point - dot(point, axis) * axis;
    numbers = {radius, nearest.x, nearest.y, z, axis.x * axis.x, axis.x * axis.y, axis.y * axis.y};
  } else {
    // Products of two, which keep their signs when the plane is described from its other side.
    const double offset = dot(point, normal) + z * normal_z;
    numbers = {0,
               offset * normal.x,
               offset * normal.y,
               offset * normal_z,
               normal.x * normal.x,
               normal.x * normal.y,
               normal.y * normal.y,
               normal.x * normal_z,
               normal.y * normal_z,
               normal_z * normal_z};
  }
  for (double& number : numbers) {
    number = quantise(number, 1e-9);
  }
  return numbers;
}

std::map<std::string, Surface> read_surfaces(const Entry& surfaces) {
  std::map<std::string, Surface> result;
  for (const Entry& entry : surfaces.members()) {
    result.emplace(entry.key(), read_surface(entry));
  }
  return result;
}

Triple read_triple(const Entry& entry) {
  if (entry.kind != Entry::Kind::list || entry.items().size() != 3) {
    return {entry.point()};
  }
  const std::vector<Entry>& items = entry.items();
  return {{items[0].coordinate(), items[1].coordinate()}, items[2].coordinate()};
}

}  // namespace cometune::model
