#include "cometune/solver/model/geometry/cell_checks.hpp"

#include <limits>

#include "cometune/solver/model/geometry/heights.hpp"

namespace cometune::model {
namespace {

/// A target of the search that is no fill's.
constexpr int in_no_cell = std::numeric_limits<int>::min();

/// The edges of the cells' sections at one height.
Curves walls_at(const std::vector<PlacedCell>& cells, const Region& whole, double z) {
  Curves walls;
  for (const PlacedCell& cell : cells) {
    if (cell.heights.low <= z && z <= cell.heights.high) {
      list_curves(shadow(cell.region, {z, z}), whole.box, walls);
    }
  }
  whole.spend(cells.size() + 20 * walls.size());
  remove_repeats(walls);
  return walls;
}

}  // namespace

Region part_in(const Region& whole, const PlacedCell& cell, Heights heights) {
  Expression flat = shadow(cell.region, heights);
  Curves curves;
  list_curves(flat, whole.box, curves);
  whole.spend(20 * static_cast<std::size_t>(cell.region.sides()));
  Region part = whole.part(cell.box, curves,
                           [&whole, flat = std::move(flat), terms = curves.size()](Point point) {
                             whole.spend(terms);
                             return flat.contains(point);
                           });
  part.heights = heights;
  return part;
}

std::optional<Triple> point_in_both(const Region& whole, const PlacedCell& first,
                                    const PlacedCell& second) {
  const Heights shared = first.heights & second.heights;
  if (!first.box.touches(second.box) || shared.is_empty()) {
    return std::nullopt;
  }
  std::vector<Surface> varying;
  list_varying(within_heights(first.region, shared), varying);
  list_varying(within_heights(second.region, shared), varying);
  for (const double z : telling_heights(varying, shared, whole)) {
    const Region in_first = part_in(whole, first, {z, z});
    if (const std::optional<Point> point = part_in(in_first, second, {z, z}).sample()) {
      return Triple{*point, z};
    }
  }
  return std::nullopt;
}

Remainder::Remainder(const std::vector<PlacedCell>& cells, const Region& whole)
    : cells_(cells), whole_(whole), start_(add_cell_search(search_, cells, in_no_cell)) {}

Region Remainder::at(double z) const {
  return whole_.part(whole_.box, walls_at(cells_, whole_, z), [this, z](Point point) {
    int target = start_;
    while (target >= 0) {
      whole_.spend(2);
      target = search_[target].next(point, z);
    }
    return target == in_no_cell;
  });
}

std::optional<Triple> Remainder::sample() const {
  std::vector<Surface> varying;
  for (const PlacedCell& cell : cells_) {
    list_varying(cell.region, varying);
  }
  for (const double z : telling_heights(varying, whole_.heights, whole_)) {
    if (const std::optional<Point> point = at(z).sample()) {
      return Triple{*point, z};
    }
  }
  return std::nullopt;
}

}  // namespace cometune::model
