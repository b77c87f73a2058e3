#pragma once

#include <vector>

#include "cometune/solver/model/geometry/region.hpp"

namespace cometune::model {

/// A convex polygon, counter-clockwise. Empty, it stands for the whole plane.
using Polygon = std::vector<Point>;

/// A disc, as a polygon that the mirror lines of squares and hexagons cut into equal parts.
Polygon disc(Point centre, double radius);
Polygon rectangle(const Box& box);

Polygon corners_of(const Curves& sides);
Curves sides_of(const Polygon& polygon);

/// The part of a polygon that a line's normal points away from. With no such part it is a point.
Polygon behind(const Polygon& polygon, Point on_line, Point normal);

/// The part of `polygon` inside `window`, by Sutherland and Hodgman (1974).
Polygon clipped(const Polygon& polygon, const Polygon& window);

double area_of(const Polygon& polygon);

}  // namespace cometune::model
