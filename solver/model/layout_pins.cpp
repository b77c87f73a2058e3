#include <algorithm>
#include <numeric>
#include <utility>

#include "cometune/solver/model/heights.hpp"
#include "cometune/solver/model/layout.hpp"

// Which fuel makes a pin, and how much of that pin lies in the mesh.

namespace cometune::model {
namespace {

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

/// Fuel of one pin that was placed in two regions.
PinPiece joined(const PinPiece& first, const PinPiece& second) {
  return {std::max(first.share, second.share), std::min(first.bottom, second.bottom),
          std::max(first.top, second.top)};
}

}  // namespace

Layout::Fuel Layout::fuel_in(const PlacedCell& cell, const Content& content,
                             const Region& region) const {
  const Expression flat = shadow(cell.region, cell.heights);
  if (const Surface* cylinder = enclosing_cylinder(flat)) {
    return {cylinder->point, disc(cylinder->point, cylinder->radius), cell.heights};
  }
  const bool is_fuel = content.material != nullptr && content.material->material.fuel;
  const Box box = is_fuel ? uncut_box(flat, cell.box, region) : cell.box;
  if (coincide(box.low, cell.box.low) && coincide(box.high, cell.box.high)) {
    return {.centre = cell.box.centre(), .heights = cell.heights, .is_whole = true};
  }
  return {box.centre(), behind_planes(rectangle(box), flat), cell.heights};
}

Box Layout::uncut_box(const Expression& flat, const Box& cut, const Region& region) const {
  const double widest = shape_.pitch + sliver;
  const Point margin{2 * widest, 2 * widest};
  Region uncut{.box = {cut.low - margin, cut.high + margin},
               .contains = [&flat](Point point) { return flat.contains(point); },
               .work_left = region.work_left};
  if (windows_.size() > 1) {
    uncut.box = uncut.box & bounds(sides_of(windows_.back().outline));
  }
  uncut.curves = sides_of(rectangle(uncut.box));
  list_curves(flat, uncut.box, uncut.curves);
  Box box = uncut.extent().value_or(cut);
  // Where a cell is wider than a mesh it is a zone of the core, which makes a pin in each mesh.
  for (double Point::* axis : {&Point::x, &Point::y}) {
    if (box.high.*axis - box.low.*axis > widest) {
      box.low.*axis = cut.low.*axis;
      box.high.*axis = cut.high.*axis;
    }
  }
  // Only the mesh's edge cuts a pin. Any other cut is part of its shape.
  const bool leaves_mesh = std::ranges::any_of(rectangle(box), [&](Point corner) {
    return !MeshShape{shape_.sides, shape_.pitch + 2 * sliver}.contains(corner);
  });
  return leaves_mesh ? box : cut;
}

double Layout::share_in_mesh(const Fuel& fuel) const {
  if (fuel.is_whole) {
    return 1;
  }
  // Fuel that reaches the walls of its own lattice cell ends there by design.
  const Window& nearest = windows_.back();
  const bool ends_at_walls = fuel.outline.empty() || coincide(fuel.centre, nearest.centre);
  const Polygon whole = ends_at_walls ? clipped(fuel.outline, nearest.outline) : fuel.outline;
  Polygon inside = whole;
  for (const Window& window : windows_) {
    inside = clipped(inside, window.outline);
  }
  // The polygon of a disc can miss a sliver of it.
  constexpr double least = 1e-6;
  const double share = area_of(inside) / area_of(whole);
  return share < 1 - least ? std::max(share, least) : 1;
}

int Layout::add_pin(const Fuel& fuel, PinsByCentre& shared) {
  const PinPiece piece{share_in_mesh(fuel), fuel.heights.low, fuel.heights.high};
  const auto [found, fresh] =
      shared.emplace(std::pair(quantise(fuel.centre.x, sliver), quantise(fuel.centre.y, sliver)),
                     static_cast<int>(pins.size()));
  if (fresh) {
    pins.push_back(fuel.centre);
    pieces.push_back(piece);
  }
  pieces[found->second] = joined(pieces[found->second], piece);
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
    // A pin is a column, so fuel that stands above other fuel belongs to the same one.
    if (varying_surfaces.empty() || pins.empty() || !coincide(unsorted[pin], pins.back())) {
      pins.push_back(unsorted[pin]);
      pieces.push_back(unsorted_pieces[pin]);
    }
    pieces.back() = joined(pieces.back(), unsorted_pieces[pin]);
    rank[pin] = static_cast<int>(pins.size()) - 1;
  }
  const auto renumber = [&rank](Fill& fill) { fill.pin = fill.pin < 0 ? -1 : rank[fill.pin]; };
  renumber(geometry.root);
  std::ranges::for_each(geometry.fills, renumber);
}

}  // namespace cometune::model
