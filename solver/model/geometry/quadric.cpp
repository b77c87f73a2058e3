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
  if (determinant < 1e-9 * (xx * xx + yy * yy) || determinant <= 0) {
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

Surface section_of(const Surface& quadric, double z) {
  const Branch& whole = *quadric.quadric;
  const double rise = z - quadric.z;
  const Branch conic{.linear = whole.linear + rise * whole.with_z,
                     .quadratic = whole.quadratic,
                     .bound = whole.bound - (whole.quadratic_z * rise + whole.linear_z) * rise,
                     .more_yy = whole.more_yy,
                     .xy = whole.xy};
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
