#include "cometune/solver/model/geometry/heights.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "cometune/solver/model/geometry/quadric.hpp"

namespace cometune::model {
namespace {

using Part = Expression::Kind;

Expression everywhere_if(bool condition) {
  return {.kind = condition ? Part::all : Part::any};
}

Expression shadow_of_plane(const Expression& side, Heights heights) {
  const Surface& plane = side.surface;
  const bool negative = side.kind == Part::negative_side;
  const double widest = (plane.normal_z > 0) == negative ? heights.low : heights.high;
  const double rise = plane.normal_z * (widest - plane.z);
  if (plane.is_level()) {
    return everywhere_if(negative == (rise < 0));
  }
  const double length = std::hypot(plane.normal.x, plane.normal.y);
  const Point normal = 1 / length * plane.normal;
  return {side.kind, {plane.point - rise / length * normal, normal}};
}

Expression shadow_of_round(const Expression& side, Heights heights) {
  const Surface& round = side.surface;
  const bool inside = side.kind == Part::negative_side;
  const double rise = inside ? std::clamp(round.z, heights.low, heights.high) - round.z
                             : std::max(round.z - heights.low, heights.high - round.z);
  if (std::fabs(rise) >= round.radius) {
    return everywhere_if(!inside);
  }
  const double reach = std::sqrt(round.radius * round.radius - rise * rise);
  if (round.is_sphere()) {
    return {side.kind, {.point = round.point, .radius = reach}};
  }
  Expression strip = everywhere_if(inside);
  for (const double sign : {-1.0, 1.0}) {
    const Point outward = sign * Point{-round.axis.y, round.axis.x};
    strip.terms.push_back({side.kind, {round.point + reach * outward, outward}});
  }
  return strip;
}

/// Where a sphere is deepest in another, or beyond a plane.
std::optional<double> deepest_height(const Surface& sphere, const Surface& other) {
  const Point across = other.point - sphere.point;
  const double rise = other.z - sphere.z;
  if (other.radius == 0) {
    const double distance = dot(across, other.normal) + rise * other.normal_z;
    return std::fabs(distance) < sphere.radius ? std::optional(sphere.z + distance * other.normal_z)
                                               : std::nullopt;
  }
  const Point apart = across - dot(across, other.axis) * other.axis;
  const double distance = std::sqrt(dot(apart, apart) + rise * rise);
  if (distance >= sphere.radius + other.radius ||
      distance <= std::fabs(sphere.radius - other.radius)) {
    return std::nullopt;
  }
  const double powers = (sphere.radius - other.radius) * (sphere.radius + other.radius);
  return sphere.z + rise * (1 + powers / (distance * distance)) / 2;
}

}  // namespace

Heights heights_of(const Expression& region, Heights within) {
  const Surface& surface = region.surface;
  if (region.kind == Part::all) {
    for (const Expression& term : region.terms) {
      within = heights_of(term, within);
    }
  } else if (region.kind == Part::any) {
    Heights hull{within.high, within.low};
    for (const Expression& term : region.terms) {
      const Heights own = heights_of(term, within);
      hull = own.is_empty() ? hull : hull | own;
    }
    return within & hull;
  } else if (surface.is_level()) {
    const bool below = (region.kind == Part::negative_side) == (surface.normal_z > 0);
    return within & (below ? Heights{.high = surface.z} : Heights{.low = surface.z});
  } else if (surface.curved_in_z && region.kind == Part::negative_side) {
    return within & Heights{surface.z - surface.radius, surface.z + surface.radius};
  }
  return within;
}

Expression within_heights(Expression region, Heights heights) {
  for (Expression& term : region.terms) {
    term = within_heights(std::move(term), heights);
  }
  const Surface& surface = region.surface;
  if (!region.is_side() || !(surface.curved_in_z || surface.is_level())) {
    return region;
  }
  const bool reaches = surface.z + surface.radius > heights.low + sliver &&
                       surface.z - surface.radius < heights.high - sliver;
  return reaches ? region : shadow(region, {heights.middle(), heights.middle()});
}

Expression shadow(const Expression& region, Heights heights) {
  if (!region.is_side()) {
    Expression flat{.kind = region.kind};
    for (const Expression& term : region.terms) {
      flat.terms.push_back(shadow(term, heights));
    }
    return flat;
  }
  if (!region.surface.varies_along_z()) {
    return region;
  }
  if (region.surface.quadric) {
    return heights.low == heights.high
               ? Expression{region.kind, section_of(region.surface, heights.low)}
               : everywhere_if(true);
  }
  return region.surface.curved_in_z ? shadow_of_round(region, heights)
                                    : shadow_of_plane(region, heights);
}

void list_varying(const Expression& region, std::vector<Surface>& surfaces) {
  for (const Expression& term : region.terms) {
    list_varying(term, surfaces);
  }
  if (region.is_side() && region.surface.varies_along_z()) {
    surfaces.push_back(region.surface);
  }
}

std::vector<double> telling_heights(const std::vector<Surface>& surfaces, Heights within,
                                    const Region& region) {
  region.spend(4 * surfaces.size() * surfaces.size());
  if (surfaces.empty()) {
    return {within.middle()};
  }
  std::vector<double> marks = {within.low, within.high};
  for (const Surface& surface : surfaces) {
    if (surface.curved_in_z || surface.is_level()) {
      marks.insert(marks.end(),
                   {surface.z - surface.radius, surface.z, surface.z + surface.radius});
    } else {
      constexpr int steps = 8;
      for (int step = 1; step < steps; ++step) {
        marks.push_back(std::lerp(within.low, within.high, 1.0 * step / steps));
      }
    }
    for (std::size_t other = 0; surface.is_sphere() && other < surfaces.size(); ++other) {
      if (const std::optional<double> height = deepest_height(surface, surfaces[other])) {
        marks.push_back(*height);
      }
    }
  }
  std::erase_if(marks, [&](double mark) { return mark < within.low || mark > within.high; });
  std::ranges::sort(marks);

  std::vector<double> heights;
  for (std::size_t next = 1; next < marks.size(); ++next) {
    const Heights slab{marks[next - 1], marks[next]};
    if (!slab.is_empty()) {
      const double step = std::min(100 * sliver, (slab.high - slab.low) / 4);
      heights.insert(heights.end(), {slab.middle(), slab.low + step, slab.high - step});
    }
  }
  return heights;
}

void list_curves(const Expression& region, const Box& box, Curves& curves) {
  for (const Expression& term : region.terms) {
    list_curves(term, box, curves);
  }
  if (!region.is_side() || region.surface.varies_along_z()) {
    return;
  }
  const Surface& surface = region.surface;
  if (surface.quadric) {
    trace_conic(surface, box, curves);
    return;
  }
  if (surface.radius > 0) {
    curves.push_back({.from = surface.point, .radius = surface.radius});
    return;
  }
  const Point along{-surface.normal.y, surface.normal.x};
  const Point middle = surface.point + dot(box.centre() - surface.point, along) * along;
  const Point size = box.high - box.low;
  const double reach = (std::fabs(along.x) * size.x + std::fabs(along.y) * size.y) / 2 + sliver;
  curves.push_back({middle - reach * along, middle + reach * along});
}

}  // namespace cometune::model
