#include "cometune/solver/model/geometry/layout.hpp"

#include <fmt/format.h>

#include <limits>
#include <numbers>

namespace cometune::model {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

/// A pin with universes in its rings needs the general search.
CellUniverse as_cells(const PinUniverse& pin, int line) {
  CellUniverse universe;
  for (std::size_t ring = 0; ring < pin.fills.size(); ++ring) {
    Expression region;
    if (ring > 0) {
      region.terms.push_back({Expression::Kind::positive_side, {.radius = pin.radii[ring - 1]}});
    }
    if (ring == pin.radii.size()) {
      universe.outer = pin.fills[ring];
    } else {
      region.terms.push_back({Expression::Kind::negative_side, {.radius = pin.radii[ring]}});
      universe.cells.push_back({region, pin.fills[ring], line});
    }
  }
  return universe;
}

}  // namespace

Point Frame::direction(Point local) const {
  return {east.x * local.x - east.y * local.y, east.y * local.x + east.x * local.y};
}

Frame Frame::moved(Point shift, double turn, double lift) const {
  const double sum = degrees + turn;
  const double angle = sum - 360 * std::floor(sum / 360);
  const double radians = angle * std::numbers::pi / 180;
  Point axis{std::cos(radians), std::sin(radians)};
  if (std::fmod(angle, 90) == 0) {
    axis = {std::round(axis.x), std::round(axis.y)};
  }
  return {position(shift), angle, axis, z + lift};
}

Curves outline(const MeshShape& shape, const Frame& frame) {
  Curves sides;
  for (int face = 0; face < shape.sides; ++face) {
    const Point normal = shape.normal(face);
    const Point middle = shape.width(face) / 2 * normal;
    const Point half = shape.side_length(face) / 2 * Point{-normal.y, normal.x};
    sides.push_back({frame.position(middle - half), frame.position(middle + half)});
  }
  return sides;
}

Box bounds(const Curves& curves) {
  Box box = curves.front().box();
  for (const Curve& curve : curves) {
    box = box | curve.box();
  }
  return box;
}

Region region_of(const MeshShape& shape, Heights heights, std::int64_t& work_left) {
  const Curves sides = outline(shape, {});
  return {bounds(sides), sides, [shape](Point point) { return shape.contains(point); }, &work_left,
          heights};
}

Layout::Layout(const Content& content, const MeshShape& shape, const Region& whole, double z,
               Expression within_walls)
    : name_(content.name()),
      shape_(shape),
      within_walls_(std::move(within_walls)),
      windows_{{{}, corners_of(whole.curves)}} {
  geometry.rings.push_back({endless});  // what a default Fill points to: undefined
  geometry.root = place(content, {.z = z}, whole);
  sort_pins();
  remove_repeats(edges);
}

Fill Layout::place(const Content& content, const Frame& frame, const Region& region) {
  region.spend(200);
  if (content.material != nullptr) {
    PinsByCentre own;
    return add_rings({{endless, content.material}}, {frame.origin, {}, region.heights}, own);
  }
  const Universe& universe = *content.universe;
  const Frame inner = frame.moved(content.shift, content.degrees, content.lift);
  if (const auto* cells = std::get_if<CellUniverse>(&universe.parts)) {
    return place_cells(universe, *cells, inner, region);
  }
  return std::holds_alternative<PinUniverse>(universe.parts)
             ? place_pin(universe, inner, region)
             : place_lattice(universe, inner, region);
}

Fill Layout::place_pin(const Universe& universe, const Frame& frame, const Region& region) {
  const auto& pin = std::get<PinUniverse>(universe.parts);
  bool holds_zone = false;
  for (std::size_t ring = 0; ring < pin.radii.size(); ++ring) {
    holds_zone =
        holds_zone || (pin.fills[ring].is_fuel() && is_too_wide_for_a_pin(pin.radii[ring]));
  }
  if (universe.depth > 1 || holds_zone) {
    return place_cells(universe, as_cells(pin, universe.entry.line), frame, region);
  }
  Rings rings;
  Fuel fuel{.centre = frame.origin, .heights = region.heights};
  for (std::size_t ring = 0; ring < pin.fills.size(); ++ring) {
    const double inner = ring > 0 ? pin.radii[ring - 1] : 0;
    const double outer = ring < pin.radii.size() ? pin.radii[ring] : endless;
    if (pin.fills[ring].is_fuel()) {
      fuel.outline = outer < endless ? disc(frame.origin, outer) : Polygon{};
    }
    Curves circles;
    for (const double radius : {inner, outer}) {
      if (radius > 0 && radius < endless) {
        circles.push_back({.from = frame.origin, .radius = radius});
      }
    }
    const Region annulus =
        region.part(Curve{.from = frame.origin, .radius = outer}.box(), circles, [&](Point point) {
          const double squared = dot(point - frame.origin, point - frame.origin);
          return squared >= inner * inner && squared < outer * outer;
        });
    if (annulus.sample()) {
      if (!rings.empty()) {
        edges.push_back({.from = frame.origin, .radius = rings.back().first});
      }
      rings.emplace_back(outer, pin.fills[ring].material);
    }
  }
  PinsByCentre own;
  return add_rings(rings, fuel, own);
}

Fill Layout::place_in_cell(const Content& content, const Frame& frame, const Region& region,
                           const Fuel& fuel, PinsByCentre& shared) {
  return content.material != nullptr ? add_rings({{endless, content.material}}, fuel, shared)
                                     : place(content, frame, region);
}

Fill Layout::place_outer(const Universe& universe, const std::optional<Content>& outer,
                         const Frame& frame, const Region& rest, Triple gap, PinsByCentre& shared) {
  if (!outer) {
    universe.entry.fail(
        fmt::format("universe {} leaves {} undefined; give it an 'outer' fill, or make its cells "
                    "cover the space",
                    quote(universe.name), describe(gap, frame, universe)));
  }
  return place_in_cell(*outer, frame, rest, {frame.origin, {}, rest.heights}, shared);
}

Fill Layout::add_rings(const Rings& rings, const Fuel& fuel, PinsByCentre& shared) {
  if (rings.empty()) {
    return {};
  }
  Fill fill{.centre = fuel.centre};
  std::vector<std::pair<double, int>> run;
  for (const auto& [radius, material] : rings) {
    run.emplace_back(radius * radius, material_index(material));
    if (material->material.fuel) {
      fill.pin = add_pin(fuel, shared);
    }
  }
  run.back().first = endless;
  const auto [found, fresh] = ring_runs_.emplace(run, static_cast<int>(geometry.rings.size()));
  if (fresh) {
    for (const auto& [radius_squared, material] : run) {
      geometry.rings.push_back({radius_squared, material, materials[material]->material.fuel});
    }
  }
  fill.index = found->second;
  return fill;
}

int Layout::material_index(const NamedMaterial* material) {
  const auto [found, fresh] =
      material_indices_.emplace(material->digest, static_cast<int>(materials.size()));
  if (fresh) {
    materials.push_back(material);
  }
  return found->second;
}

std::string Layout::describe(Triple place, const Frame& frame, const Universe& universe) const {
  const auto shown = [](double value) { return std::round(value / sliver) * sliver + 0.0; };
  const auto coordinates = [&](double x, double y, double z) {
    const std::string height = universe.varies_along_z ? fmt::format(", {:.8g}", shown(z)) : "";
    return fmt::format("({:.8g}, {:.8g}{})", shown(x), shown(y), height);
  };
  const auto [point, z] = place;
  const Point offset = point - frame.origin;
  const Point north = frame.direction({0, 1});
  return fmt::format("its point {}, which is {} in mesh {},",
                     coordinates(dot(offset, frame.east), dot(offset, north), z - frame.z),
                     coordinates(point.x, point.y, z), quote(name_));
}

}  // namespace cometune::model
