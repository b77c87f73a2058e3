#include "cometune/solver/model/geometry/polygon.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cometune::model {

Polygon disc(Point centre, double radius) {
  static const Polygon unit = [] {
    constexpr int count = 96;
    Polygon corners;
    for (int corner = 0; corner < count; ++corner) {
      const double angle = 2 * std::numbers::pi * corner / count;
      corners.push_back({std::cos(angle), std::sin(angle)});
    }
    return corners;
  }();
  Polygon polygon(unit.size());
  std::ranges::transform(unit, polygon.begin(),
                         [&](Point corner) { return centre + radius * corner; });
  return polygon;
}

Polygon rectangle(const Box& box) {
  return {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
}

Polygon corners_of(const Curves& sides) {
  Polygon corners(sides.size());
  std::ranges::transform(sides, corners.begin(), &Curve::from);
  return corners;
}

Curves sides_of(const Polygon& polygon) {
  Curves sides;
  for (std::size_t corner = 0; corner < polygon.size(); ++corner) {
    sides.push_back({polygon[corner], polygon[(corner + 1) % polygon.size()]});
  }
  return sides;
}

Polygon behind(const Polygon& polygon, Point on_line, Point normal) {
  Polygon kept;
  Point from = polygon.back();
  for (const Point to : polygon) {
    const double before = dot(from - on_line, normal);
    const double after = dot(to - on_line, normal);
    if ((before <= 0) != (after <= 0)) {
      kept.push_back(from + before / (before - after) * (to - from));
    }
    if (after <= 0) {
      kept.push_back(to);
    }
    from = to;
  }
  return kept.empty() ? Polygon{on_line} : kept;
}

Polygon clipped(const Polygon& polygon, const Polygon& window) {
  if (polygon.empty()) {
    return window;
  }
  Polygon inside = polygon;
  for (const Curve& side : sides_of(window)) {
    const Point along = side.to - side.from;
    inside = behind(inside, side.from, {along.y, -along.x});
  }
  return inside;
}

double area_of(const Polygon& polygon) {
  double twice = 0;
  for (std::size_t corner = 2; corner < polygon.size(); ++corner) {
    const Point first = polygon[corner - 1] - polygon[0];
    const Point second = polygon[corner] - polygon[0];
    twice += first.x * second.y - first.y * second.x;
  }
  return twice / 2;
}

}  // namespace cometune::model
