#include "cometune/solver/model/geometry/quadric.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace cometune::model {
namespace {

/// The part of a box in which the conic may lie. An ellipse may be far smaller than the box.
Box box_around(const Branch& conic, const Box& box) {
  const double xx = conic.quadratic;
  const double yy = conic.quadratic + conic.more_yy;
  const double determinant = 4 * xx * yy - conic.xy * conic.xy;
  if (conic.is_torus() || determinant < 1e-9 * (xx * xx + yy * yy) || determinant <= 0) {
    return box;
  }
  const Point centre =
      conic.origin + 1 / determinant *
                         Point{conic.xy * conic.linear.y - 2 * yy * conic.linear.x,
                               conic.xy * conic.linear.x - 2 * xx * conic.linear.y};
  const double depth = std::fabs(4 * (conic.bound - conic.value(centre, 0)) / determinant);
  const Point reach{std::sqrt(depth * std::fabs(yy)), std::sqrt(depth * std::fabs(xx))};
  return box & Box{centre - 1.05 * reach, centre + 1.05 * reach};
}

void trace_square(const Branch& conic, const std::array<Point, 4>& corners, Curves& curves) {
  std::vector<Point> crossings;
  Point from = corners.back();
  for (const Point to : corners) {
    const double before = conic.value(from, 0) - conic.bound;
    const double after = conic.value(to, 0) - conic.bound;
    if ((before < 0) != (after < 0)) {
      crossings.push_back(from + before / (before - after) * (to - from));
    }
    from = to;
  }
  for (std::size_t second = 1; second < crossings.size(); second += 2) {
    const Point span = crossings[second] - crossings[second - 1];
    if (dot(span, span) > sliver * sliver) {
      curves.push_back({crossings[second - 1], crossings[second]});
    }
  }
}

}  // namespace

Surface read_quadric(const Entry& entry) {
  std::array<double, 10> factors{};
  if (entry.items().size() != factors.size()) {
    entry.fail("a quadric has ten factors: those of x², y², z², xy, yz, xz, x, y, z and 1");
  }
  std::ranges::transform(entry.items(), factors.begin(),
                         [](const Entry& item) { return item.number(-1e30, 1e30); });
  double largest = 0;
  for (int term = 0; term < 6; ++term) {
    largest = std::max(largest, std::fabs(factors[term]));
  }
  if (largest < 1e-30) {
    entry.fail("the quadric has no term of the second degree; give it as a 'plane'");
  }
  for (double& factor : factors) {
    factor /= largest;
  }
  const auto [xx, yy, zz, xy, yz, xz, x, y, z, constant] = factors;
  return {.quadric = std::make_shared<const Branch>(Branch{.linear = {x, y},
                                                           .quadratic = xx,
                                                           .bound = -constant,
                                                           .linear_z = z,
                                                           .quadratic_z = zz,
                                                           .more_yy = yy - xx,
                                                           .xy = xy,
                                                           .with_z = {xz, yz}})};
}

/// With ρ from the axis and h along it, the inside is (ρ − R)² / a² + h² / b² < 1. Since
/// ρ² = |p|² − h², that is |p|² + (a² / b² − 1) h² − 2 R ρ < a² − R².
Surface read_torus(const Entry& entry) {
  entry.allow({"radius", "tube", "tube_along_axis", "centre", "axis"});
  const double radius = entry.at("radius").length();
  const double across = entry.at("tube").length();
  const Entry* along = entry.find("tube_along_axis");
  const double excess = along != nullptr ? std::pow(across / along->length(), 2) - 1 : 0;
  const Entry* centre = entry.find("centre");
  const Triple middle = centre != nullptr ? read_triple(*centre) : Triple{};
  const Entry* direction = entry.find("axis");
  const Triple given = direction != nullptr ? read_triple(*direction) : Triple{.z = 1};
  const double length = std::hypot(given.across.x, given.across.y, given.z);
  if (length < sliver) {
    entry.at("axis").fail("the axis has no length; give a direction such as [0, 0, 1]");
  }
  const Point axis = 1 / length * given.across;
  const double axis_z = given.z / length;
  const Branch torus{.quadratic = 1 + excess * axis.x * axis.x,
                     .bound = across * across - radius * radius,
                     .quadratic_z = 1 + excess * axis_z * axis_z,
                     .more_yy = excess * (axis.y * axis.y - axis.x * axis.x),
                     .xy = 2 * excess * axis.x * axis.y,
                     .with_z = 2 * excess * axis_z * axis,
                     .torus = {-2 * radius, axis, axis_z}};
  return {.point = middle.across, .z = middle.z, .quadric = std::make_shared<const Branch>(torus)};
}

Surface section_of(const Surface& quadric, double z) {
  const Branch& whole = *quadric.quadric;
  const double rise = z - quadric.z;
  const Branch conic{.linear = whole.linear + rise * whole.with_z,
                     .quadratic = whole.quadratic,
                     .bound = whole.bound - (whole.quadratic_z * rise + whole.linear_z) * rise,
                     .more_yy = whole.more_yy,
                     .xy = whole.xy,
                     .torus = {whole.torus.factor, whole.torus.axis, whole.torus.axis_z, rise}};
  return {.point = quadric.point, .quadric = std::make_shared<const Branch>(conic)};
}

void trace_conic(const Surface& quadric, const Box& box, Curves& curves) {
  constexpr int steps = 24;
  const Branch conic = quadric.branch(0, 0);
  const Box grid = box_around(conic, box);
  if (grid.low.x >= grid.high.x || grid.low.y >= grid.high.y) {
    return;
  }
  const auto node = [&](int column, int row) {
    return Point{std::lerp(grid.low.x, grid.high.x, 1.0 * column / steps),
                 std::lerp(grid.low.y, grid.high.y, 1.0 * row / steps)};
  };
  for (int row = 0; row < steps; ++row) {
    for (int column = 0; column < steps; ++column) {
      trace_square(conic,
                   {node(column, row), node(column + 1, row), node(column + 1, row + 1),
                    node(column, row + 1)},
                   curves);
    }
  }
}

}  // namespace cometune::model
