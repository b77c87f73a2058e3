#include <fmt/format.h>

#include <algorithm>

#include "cometune/solver/model/geometry/cell_checks.hpp"
#include "cometune/solver/model/geometry/heights.hpp"
#include "cometune/solver/model/geometry/layout.hpp"

namespace cometune::model {

Expression moved_into(const Frame& frame, Expression region) {
  for (Expression& term : region.terms) {
    term = moved_into(frame, std::move(term));
  }
  if (region.is_side()) {
    Surface& surface = region.surface;
    surface.point = frame.position(surface.point);
    surface.normal = frame.direction(surface.normal);
    surface.axis = frame.direction(surface.axis);
    surface.z += surface.varies_along_z() ? frame.z : 0;
    if (surface.quadric) {
      surface.quadric = std::make_shared<const Branch>(surface.quadric->turned(frame.east));
    }
  }
  return region;
}

Fill Layout::place_cells(const Universe& universe, const CellUniverse& parts, const Frame& frame,
                         const Region& region) {
  std::vector<PlacedCell> placed;
  std::vector<PlacedCell> upright;  // those that are the same at every height
  std::vector<Surface> varying;
  PinsByCentre shared;
  const std::vector<Point> zone_axes = axes_of_zones(parts, frame, region);
  const auto add_fill = [this](const Fill& fill) {
    geometry.fills.push_back(fill);
    return static_cast<int>(geometry.fills.size()) - 1;
  };

  for (const Cell& cell : parts.cells) {
    region.spend(200 * static_cast<std::size_t>(cell.region.sides()) + placed.size());
    PlacedCell here{.region = within_heights(moved_into(frame, cell.region), region.heights),
                    .box = region.box,
                    .line = cell.line};
    here.heights = heights_of(here.region, region.heights);
    const std::optional<Box> extent =
        here.heights.is_empty() ? std::nullopt : part_in(region, here, here.heights).extent();
    if (!extent) {
      continue;
    }
    here.box = *extent;
    const Fuel fuel = fuel_in(here, cell.fill, zone_axes, region);
    if (here.region.has_quadrics()) {
      // The extent is only that of a polygon near the surface.
      here.box = region.box;
      has_quadrics = true;
    }
    for (const PlacedCell& other : placed) {
      if (const std::optional<Triple> point = point_in_both(region, here, other)) {
        const auto [first, second] = std::minmax(cell.line, other.line);
        Entry{.line = second, .file = universe.entry.file}.fail(fmt::format(
            "in universe {}, {} is in both this cell and the one on line {}; take the region of "
            "one out of the other",
            quote(universe.name), describe(*point, frame, universe), first));
      }
    }
    const Region inside = part_in(region, here, here.heights);
    enclosures_.push_back(&here);
    here.fill = add_fill(place_in_cell(cell.fill, frame, inside, fuel, shared));
    enclosures_.pop_back();

    const std::size_t varying_before = varying.size();
    list_varying(here.region, varying);
    if (varying.size() == varying_before) {
      upright.push_back(here);
    }
    list_curves(here.region, region.box, edges);
    placed.push_back(std::move(here));
  }
  varying_surfaces.insert(varying_surfaces.end(), varying.begin(), varying.end());

  const int elsewhere = add_fill({});
  int otherwise = ~elsewhere;
  if (const std::optional<Triple> gap = Remainder(placed, region).sample()) {
    const Remainder beside(upright, region);
    const Fill outer = place_outer(universe, parts.outer, frame, beside.at(gap->z), *gap, shared);
    geometry.fills[elsewhere] = outer;
  } else if (!placed.empty() && varying.empty()) {
    // The cells leave no hole, so the one with the most surfaces needs no test. It also takes the
    // points that rounding puts in none. Sections are no proof, so there every cell is tested.
    const auto costliest = std::ranges::max_element(
        placed, {}, [](const PlacedCell& cell) { return cell.region.sides(); });
    otherwise = ~costliest->fill;
    placed.erase(costliest);
  }
  return {.kind = Fill::Kind::cells,
          .index = add_cell_search(geometry.branches, placed, otherwise)};
}

}  // namespace cometune::model
