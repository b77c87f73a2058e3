#include <fmt/core.h>

#include <algorithm>

#include "cometune/solver/model/cell_search.hpp"
#include "cometune/solver/model/layout.hpp"

namespace cometune::model {
namespace {

/// Moves a region into a frame, and lists its surfaces as curves that span `box`.
void move_into(const Frame& frame, const Box& box, Expression& region, Curves& curves) {
  for (Expression& term : region.terms) {
    move_into(frame, box, term, curves);
  }
  if (!region.is_side()) {
    return;
  }
  auto& [point, normal, radius] = region.surface;
  point = frame.position(point);
  normal = frame.direction(normal);
  if (radius > 0) {
    curves.push_back({.from = point, .radius = radius});
    return;
  }
  const Point along{-normal.y, normal.x};
  const Point middle = point + dot(box.centre() - point, along) * along;
  const Point size = box.high - box.low;
  const double reach = (std::fabs(along.x) * size.x + std::fabs(along.y) * size.y) / 2 + sliver;
  curves.push_back({middle - reach * along, middle + reach * along});
}

/// The narrowest cylinder that the region is declared to be inside, if any.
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

}  // namespace

Fill Layout::place_cells(const Universe& universe, const CellUniverse& parts, const Frame& frame,
                         const Region& region) {
  std::vector<PlacedCell> placed;
  std::vector<Curves> walls;
  PinsByCentre shared;
  const auto add_fill = [this](const Fill& fill) {
    geometry.fills.push_back(fill);
    return static_cast<int>(geometry.fills.size()) - 1;
  };
  const auto part_in = [](const Region& whole, const PlacedCell& cell, const Curves& curves) {
    return whole.part(cell.box, curves, [&whole, &cell, terms = curves.size()](Point point) {
      whole.spend(terms);
      return cell.region.contains(point);
    });
  };

  for (const Cell& cell : parts.cells) {
    PlacedCell here{cell.region, region.box, cell.line};
    Curves curves;
    move_into(frame, region.box, here.region, curves);
    region.spend(200 * curves.size() + placed.size());
    const std::optional<Box> extent = part_in(region, here, curves).extent();
    if (!extent) {
      continue;
    }
    here.box = *extent;
    const Region inside = part_in(region, here, curves);
    for (std::size_t other = 0; other < placed.size(); ++other) {
      if (!placed[other].box.touches(here.box)) {
        continue;
      }
      if (const auto point = part_in(inside, placed[other], walls[other]).sample()) {
        const auto [first, second] = std::minmax(cell.line, placed[other].line);
        Entry{.line = second, .file = universe.entry.file}.fail(fmt::format(
            "in universe {}, {} is in both this cell and the one on line {}; take the region of "
            "one out of the other",
            quote(universe.name), describe(*point, frame), first));
      }
    }
    const Surface* cylinder = enclosing_cylinder(here.region);
    const Point centre = cylinder != nullptr ? cylinder->point : here.box.centre();
    here.fill = add_fill(place_in_cell(cell.fill, frame, inside, centre, shared));
    placed.push_back(std::move(here));
    walls.push_back(std::move(curves));
  }

  Curves all_walls;
  for (const Curves& curves : walls) {
    all_walls.insert(all_walls.end(), curves.begin(), curves.end());
  }
  remove_repeats(all_walls);
  edges.insert(edges.end(), all_walls.begin(), all_walls.end());

  const int elsewhere = add_fill({});
  std::vector<Branch> trial;
  const int trial_start = add_cell_search(trial, placed, ~elsewhere);
  const Region rest = region.part(region.box, all_walls, [&](Point point) {
    int target = trial_start;
    while (target >= 0) {
      region.spend(2);
      target = trial[target].next(point);
    }
    return target == ~elsewhere;
  });
  int otherwise = ~elsewhere;
  if (const std::optional<Fill> outer = place_outer(universe, parts.outer, frame, rest, shared)) {
    geometry.fills[elsewhere] = *outer;
  } else if (!placed.empty()) {
    // The cells leave no hole, so the one with the most surfaces needs no test. It also takes the
    // points that rounding puts in none.
    const auto costliest =
        placed.begin() + (std::ranges::max_element(walls, {}, &Curves::size) - walls.begin());
    otherwise = ~costliest->fill;
    placed.erase(costliest);
  }
  return {.kind = Fill::Kind::cells,
          .index = add_cell_search(geometry.branches, placed, otherwise)};
}

}  // namespace cometune::model
