#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "cometune/solver/model/geometry/cell_checks.hpp"
#include "cometune/solver/model/geometry/heights.hpp"
#include "cometune/solver/model/geometry/layout.hpp"

// Which fuel makes a pin, and how much of that pin lies in the mesh.

namespace cometune::model {
namespace {

/// The polygon of a disc can miss a sliver of it.
constexpr double least_share = 1e-6;

bool coincide(Point first, Point second) {
  return dot(first - second, first - second) <= sliver * sliver;
}

/// The narrowest cylinder that a plane region is declared to be inside, if any.
const Surface* enclosing_cylinder(const Expression& region) {
  if (region.kind == Expression::Kind::negative_side && region.surface.radius > 0) {
    return &region.surface;
  }
  const Surface* narrowest = nullptr;
  if (region.kind == Expression::Kind::all) {
    for (const Expression& term : region.terms) {
      const Surface* cylinder = enclosing_cylinder(term);
      if (cylinder != nullptr && (narrowest == nullptr || cylinder->radius < narrowest->radius)) {
        narrowest = cylinder;
      }
    }
  }
  return narrowest;
}

/// The part of a polygon behind the planes that a plane region is declared to be behind.
Polygon behind_planes(Polygon polygon, const Expression& region) {
  if (region.is_side() && region.surface.radius == 0) {
    const double sign = region.kind == Expression::Kind::negative_side ? 1 : -1;
    return behind(polygon, region.surface.point, sign * region.surface.normal);
  }
  if (region.kind == Expression::Kind::all) {
    for (const Expression& term : region.terms) {
      polygon = behind_planes(std::move(polygon), term);
    }
  }
  return polygon;
}

double whole_if_nearly(double share) {
  return share < 1 - least_share ? std::max(share, least_share) : 1;
}

}  // namespace

bool Layout::is_too_wide_for_a_pin(double radius) const {
  constexpr double widest_pin = 6;  // cm, as a pebble
  return 2 * radius > std::max(shape_.greatest_width(), widest_pin) + sliver;
}

std::vector<Point> Layout::axes_of_zones(const CellUniverse& parts, const Frame& frame,
                                         const Region& region) const {
  std::vector<Point> axes;
  for (const Cell& cell : parts.cells) {
    if (!cell.fill.is_fuel()) {
      continue;
    }
    // Over all heights, so that the cap of a sphere belongs to the same zone as its equator.
    const Expression flat = shadow(moved_into(frame, cell.region), Heights{});
    const Surface* cylinder = enclosing_cylinder(flat);
    if (cylinder != nullptr && is_too_wide_for_a_pin(cylinder->radius)) {
      axes.push_back(cylinder->point);
    }
    region.spend(20 * static_cast<std::size_t>(cell.region.sides()) + axes.size());
  }
  return axes;
}

Layout::Fuel Layout::fuel_in(const PlacedCell& cell, const Content& content,
                             const std::vector<Point>& zone_axes, const Region& region) const {
  const Expression flat = shadow(cell.region, cell.heights);
  if (const Surface* cylinder = enclosing_cylinder(flat)) {
    const auto is_its_axis = [&](Point axis) { return coincide(axis, cylinder->point); };
    if (content.is_fuel() && std::ranges::any_of(zone_axes, is_its_axis)) {
      return {.heights = cell.heights, .zone = zone_in(cell, region)};
    }
    return {cylinder->point, disc(cylinder->point, cylinder->radius), cell.heights};
  }

  Fuel uncut{.centre = cell.box.centre(), .heights = cell.heights, .is_whole = true};
  if (!content.is_fuel()) {
    return uncut;
  }
  // Along an axis on which a cell is wider than a mesh, it makes a pin in each mesh.
  Box box = uncut_box(flat, cell.box, region);
  int wide_axes = 0;
  for (double Point::* axis : {&Point::x, &Point::y}) {
    if (box.high.*axis - box.low.*axis > shape_.width(axis == &Point::x ? 0 : 1) + sliver) {
      box.low.*axis = cell.box.low.*axis;
      box.high.*axis = cell.box.high.*axis;
      ++wide_axes;
    }
  }
  if (wide_axes == 2) {
    uncut.zone = zone_in(cell, region);
    return uncut;
  }
  // Only the mesh's edge cuts a pin. Any other cut is part of its shape.
  const bool leaves_mesh = std::ranges::any_of(
      rectangle(box), [&](Point corner) { return !shape_.widened(sliver).contains(corner); });
  if (!leaves_mesh || (coincide(box.low, cell.box.low) && coincide(box.high, cell.box.high))) {
    return uncut;
  }
  return {box.centre(), behind_planes(rectangle(box), flat), cell.heights};
}

Box Layout::uncut_box(const Expression& flat, const Box& cut, const Region& region) const {
  Expression enclosed{.terms = {flat}};
  for (const PlacedCell* enclosure : enclosures_) {
    enclosed.terms.push_back(shadow(enclosure->region, enclosure->heights));
  }
  const double reach = 2 * (shape_.greatest_width() + sliver);
  const Point margin{reach, reach};
  Region uncut{.box = {cut.low - margin, cut.high + margin},
               .contains = [&enclosed](Point point) { return enclosed.contains(point); },
               .work_left = region.work_left};
  if (windows_.size() > 1) {
    uncut.box = uncut.box & bounds(sides_of(windows_.back().outline));
  }
  uncut.curves = sides_of(rectangle(uncut.box));
  list_curves(enclosed, uncut.box, uncut.curves);
  return uncut.extent().value_or(cut);
}

PinPiece Layout::zone_in(const PlacedCell& cell, const Region& region) const {
  // The midpoint rule over this many sections gives a sphere's volume to 0.03%.
  constexpr int sections_where_curved = 40;
  std::vector<Surface> varying;
  list_varying(cell.region, varying);
  const int sections = varying.empty() ? 1 : sections_where_curved;
  const auto level = [&](int index) {
    return std::lerp(cell.heights.low, cell.heights.high, static_cast<double>(index) / sections);
  };
  PinPiece zone{.stretches = {}, .is_zone = true};
  for (int section = 0; section < sections; ++section) {
    const double z = (level(section) + level(section + 1)) / 2;
    const double area = part_in(region, cell, {z, z}).area();
    if (area > 0) {
      zone.stretches.push_back(
          {level(section), level(section + 1), whole_if_nearly(area / shape_.area())});
    }
  }
  return zone;
}

double Layout::share_in_mesh(const Fuel& fuel) const {
  if (fuel.is_whole) {
    return 1;
  }
  // Fuel that reaches the walls of its own lattice cell ends there by design.
  const Window& nearest = windows_.back();
  const bool ends_at_walls = fuel.outline.empty() || coincide(fuel.centre, nearest.centre);
  const Polygon whole = ends_at_walls ? clipped(fuel.outline, nearest.outline) : fuel.outline;
  Polygon inside = behind_planes(whole, shadow(within_walls_, fuel.heights));
  for (const Window& window : windows_) {
    inside = clipped(inside, window.outline);
  }
  return whole_if_nearly(area_of(inside) / area_of(whole));
}

int Layout::add_pin(const Fuel& fuel, PinsByCentre& shared) {
  const PinPiece piece =
      fuel.zone ? *fuel.zone
                : PinPiece{{{fuel.heights.low, fuel.heights.high, share_in_mesh(fuel)}}};
  const auto [found, fresh] =
      shared.emplace(std::pair(quantise(fuel.centre.x, sliver), quantise(fuel.centre.y, sliver)),
                     static_cast<int>(pins.size()));
  if (fresh) {
    pins.push_back(fuel.centre);
    pieces.push_back(piece);
  } else {
    pieces[found->second].join(piece);
  }
  return found->second;
}

void Layout::sort_pins() {
  std::vector<int> order(pins.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [this](int pin) {
    return std::tuple(-quantise(pins[pin].y, sliver), quantise(pins[pin].x, sliver), pin);
  });
  const std::vector<Point> unsorted = std::exchange(pins, {});
  const std::vector<PinPiece> unsorted_pieces = std::exchange(pieces, {});
  std::vector<int> rank(unsorted.size());
  for (const int pin : order) {
    // A pin is a column, so all fuel around one axis belongs to the same one.
    if (pins.empty() || !coincide(unsorted[pin], pins.back())) {
      pins.push_back(unsorted[pin]);
      pieces.push_back(unsorted_pieces[pin]);
    } else {
      pieces.back().join(unsorted_pieces[pin]);
    }
    rank[pin] = static_cast<int>(pins.size()) - 1;
  }
  const auto renumber = [&rank](Fill& fill) { fill.pin = fill.pin < 0 ? -1 : rank[fill.pin]; };
  renumber(geometry.root);
  std::ranges::for_each(geometry.fills, renumber);
}

}  // namespace cometune::model
