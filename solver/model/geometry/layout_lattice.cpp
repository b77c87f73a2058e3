#include <algorithm>
#include <limits>

#include "cometune/solver/model/geometry/layout.hpp"

namespace cometune::model {
namespace {

/// The sites of a map, and a border of one site all round.
struct Table {
  Site first;
  int columns = 0;
  int rows = 0;

  explicit Table(const Map& map) : rows(static_cast<int>(map.rows.size()) + 2) {
    int west = std::numeric_limits<int>::max();
    int east = std::numeric_limits<int>::min();
    for (int row = 0; row < map.rows.size(); ++row) {
      west = std::min(west, map.site(row, 0).i);
      east = std::max(east, map.site(row, static_cast<int>(map.rows[row].size())).i);
    }
    first = {west - 1, -1};
    columns = east - west + 2;
  }

  int size() const { return rows * columns; }
  Site site(int cell) const { return first + Site{cell % columns, cell / columns}; }
};

Lattice make_lattice(const Map& map, const Table& table, const Frame& frame) {
  const Point second_axis = map.cell.normal(1);
  const Point first_centre = frame.position(map.centre(table.first));
  const auto axis = [&](Point local_gradient, double pitch, int count) {
    const Point gradient = 1 / pitch * frame.direction(local_gradient);
    const double at_first_centre = map.cell.sides == 4 ? 0.5 : 0;
    return LatticeAxis{gradient, at_first_centre - dot(gradient, first_centre), count - 1.0};
  };
  return {axis({1, -second_axis.x / second_axis.y}, map.cell.width(0), table.columns),
          axis({0, 1 / second_axis.y}, map.cell.width(1), table.rows), table.columns};
}

/// Rounding can put a point just inside a cell that lies outside the region. Such a cell answers
/// as a neighbour does: one across a face if it can, else one across a corner.
Fill own_or_borrowed(const std::vector<std::optional<Fill>>& cells, const Table& table, int sides,
                     int cell) {
  const Site here{cell % table.columns, cell / table.columns};
  for (int trial = -1; trial < 2 * sides; ++trial) {
    Site site = trial < 0 ? here : here + step_across(sides, trial % sides);
    if (trial >= sides) {
      site = site + step_across(sides, (trial + 1) % sides);
    }
    if (site.i >= 0 && site.i < table.columns && site.j >= 0 && site.j < table.rows &&
        cells[site.j * table.columns + site.i]) {
      return *cells[site.j * table.columns + site.i];
    }
  }
  return {};
}

}  // namespace

Fill Layout::place_lattice(const Universe& universe, const Frame& frame, const Region& region) {
  const auto& parts = std::get<LatticeUniverse>(universe.parts);
  const Map& map = parts.map;
  const int sides = map.cell.sides;
  const Frame turned = frame.moved({}, parts.degrees);
  const Table table(map);
  Lattice lattice = make_lattice(map, table, turned);
  const auto cell_at = [&](Point point) {
    return sides == 4 ? lattice.square_cell(point) : lattice.hexagonal_cell(point);
  };
  region.spend(200 * static_cast<std::size_t>(table.size()));

  std::vector<std::optional<Fill>> cells(table.size());
  Curves rim;
  for (int cell = 0; cell < table.size(); ++cell) {
    const Site site = table.site(cell);
    if (map.symbol(site) == Map::nothing) {
      continue;
    }
    const Frame inside = turned.moved(map.centre(site), 0);
    const Curves walls = outline(map.cell, inside);
    for (int face = 0; face < sides; ++face) {
      if (map.symbol(site + step_across(sides, face)) == Map::nothing) {
        rim.push_back(walls[face]);
      }
    }
    const Region part =
        region.part(bounds(walls), walls, [&](Point point) { return cell_at(point) == cell; });
    if (part.sample()) {
      edges.insert(edges.end(), walls.begin(), walls.end());
      windows_.push_back({inside.origin, corners_of(walls)});
      cells[cell] = place(parts.legend[map.symbol(site)], inside, part);
      windows_.pop_back();
    }
  }

  const auto off_map = [&](int cell) { return map.symbol(table.site(cell)) == Map::nothing; };
  const Region rest =
      region.part(region.box, rim, [&](Point point) { return off_map(cell_at(point)); });
  PinsByCentre own;
  std::optional<Fill> outer;
  if (const std::optional<Point> gap = rest.sample()) {
    outer = place_outer(universe, parts.outer, turned, rest, {*gap, rest.heights.middle()}, own);
  }
  for (int cell = 0; cell < table.size(); ++cell) {
    if (off_map(cell)) {
      cells[cell] = outer;
    }
  }

  lattice.first_fill = static_cast<int>(geometry.fills.size());
  for (int cell = 0; cell < table.size(); ++cell) {
    geometry.fills.push_back(own_or_borrowed(cells, table, sides, cell));
  }
  geometry.lattices.push_back(lattice);
  return {.kind = sides == 4 ? Fill::Kind::square_lattice : Fill::Kind::hexagonal_lattice,
          .index = static_cast<int>(geometry.lattices.size()) - 1};
}

}  // namespace cometune::model
