#include "cometune/solver/model/reader/sector.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>

#include "cometune/solver/model/geometry/images.hpp"
#include "cometune/solver/model/geometry/region.hpp"

namespace cometune::model {
namespace {

/// How many sectors make the whole core.
int read_sector_count(const Entry& sector) {
  constexpr std::array counts{2, 4, 8, 2, 3, 4, 6, 8, 12};
  return counts.at(
      sector.choice({"half", "quarter", "eighth", "180", "120", "90", "60", "45", "30"}));
}

struct Centre {
  Point point;
  /// The `turns` of a mirror, where the centre's name tells it.
  std::optional<int> mirror;
};

/// At a corner of a map of rectangles, or in the middle of one of its sides.
Centre centre_at_edge(const Entry& entry, const Entry& name, const Map& map, int count) {
  constexpr std::array<Point, 8> directions{
      {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};
  const int choice = name.choice({"east", "north", "west", "south", "northeast", "northwest",
                                  "southwest", "southeast", "middle"});
  if (map.cell.sides == 6) {
    name.fail("the centre of a hexagonal core is 'middle', or the [row, column] of a mesh");
  }
  if ((choice < 4) != (count == 2)) {
    name.fail(count == 2 ? "the centre of a half lies on a side of its map, such as 'north'"
                         : "the centre of this sector lies at a corner, such as 'northwest'");
  }
  const double inset = entry.at("through").choice({"edges", "middles"});
  const Point direction = directions.at(choice);
  return {{direction.x * (map.rows.front().size() - inset) / 2 * map.cell.width(0),
           direction.y * (map.rows.size() - inset) / 2 * map.cell.width(1)},
          direction.y == 0 ? 2 : 0};
}

Centre read_centre(const Entry& entry, const Map& map, int count) {
  Entry usual = entry.at("sector");
  usual.scalar = map.cell.sides == 6 ? "middle" : count == 2 ? "north" : "northwest";
  const Entry& centre = entry.find("centre") != nullptr ? entry.at("centre") : usual;
  const bool is_mesh = centre.kind == Entry::Kind::list;
  if (!is_mesh && as_keyword(centre.scalar) != "middle") {
    return centre_at_edge(entry, centre, map, count);
  }
  if (const Entry* through = entry.find("through")) {
    through->fail("'through' has no effect unless the centre is at the map's edge; remove it");
  }
  if (!is_mesh) {
    return {};
  }
  if (centre.items().size() != 2) {
    centre.fail("give the centre as [row, column], counted from 1");
  }
  const auto row = static_cast<int>(centre.items()[0].integer(1, std::ssize(map.rows)) - 1);
  const auto column = static_cast<int>(centre.items()[1].integer(1, std::ssize(map.rows[row])) - 1);
  return {map.centre(map.site(row, column))};
}

std::vector<Point> centres_in(std::span<const Map> maps, Point origin) {
  std::vector<Point> centres;
  for (const Map& map : maps) {
    for (int row = 0; row < map.rows.size(); ++row) {
      for (int column = 0; column < map.rows[row].size(); ++column) {
        if (map.rows[row][column] != Map::nothing) {
          centres.push_back(map.centre(map.site(row, column)) - origin);
        }
      }
    }
  }
  return centres;
}

/// The `turns` of the mirror from which the meshes reach counter-clockwise through one sector.
int find_mirror(const Entry& entry, const std::vector<Point>& centres, const MeshShape& cell,
                int count) {
  const auto lies_left_of = [&](double angle) {
    const Point left{-std::sin(angle), std::cos(angle)};
    return std::ranges::all_of(centres, [&](Point centre) { return dot(centre, left) > -sliver; });
  };
  // Mirrors along the axes come first.
  for (const int first : {0, 1}) {
    for (int step = first; step < 2 * cell.sides; step += 2) {
      const double angle = step * std::numbers::pi / cell.sides;
      if (lies_left_of(angle) && lies_left_of(angle + (2.0 / count + 1) * std::numbers::pi)) {
        return step % cell.sides;
      }
    }
  }
  entry.fail(
      fmt::format("the meshes do not lie within {} degrees between two mirror lines through the "
                  "centre; check 'centre', and put '.' outside the sector",
                  360 / count));
}

bool keeps_grid(const MeshShape& cell, Motion motion, Point centre_of_a_cell) {
  const Point step = motion(cell, centre_of_a_cell) - centre_of_a_cell;
  const double rows = step.y / (cell.width(1) * cell.normal(1).y);
  const double columns = step.x / cell.pitch - rows * cell.normal(1).x;
  return cell.can_turn(motion.turns) &&
         std::hypot(std::remainder(rows, 1), std::remainder(columns, 1)) < 1e-6;
}

[[noreturn]] void refuse_image(const Entry& entry, const Problem& problem, int index, Image image) {
  const auto describe = [&](int number) {
    const Mesh& mesh = problem.meshes[number];
    return fmt::format("{} in row {}, column {}", quote(problem.types[mesh.type].name),
                       mesh.row + 1, mesh.column + 1);
  };
  if (image.mesh == index) {
    entry.fail(
        fmt::format("{} lies on a line or the centre of symmetry, but is not symmetric there",
                    describe(index)));
  }
  entry.fail(fmt::format(
      "the symmetry takes {} onto {}, which differs from it; make that one the same, turned with "
      "'rotate' if need be, or put '.' there",
      describe(index), describe(image.mesh)));
}

}  // namespace

Sector read_sector(const Entry& entry, std::span<const Map> maps) {
  entry.allow({"sector", "kind", "centre", "through"});
  const MeshShape& cell = maps.front().cell;
  const int count = read_sector_count(entry.at("sector"));
  const bool is_mirrored = entry.at("kind").choice({"rotational", "mirrored"}) == 1;
  const int rotations = is_mirrored ? count / 2 : count;
  if ((is_mirrored && count % 2 == 1) || cell.sides % rotations != 0) {
    entry.fail(cell.sides == 4
                   ? "a core of squares has mirrored halves, quarters and eighths, and "
                     "rotational halves and quarters; give one of those"
                   : "a core of hexagons has mirrored sectors of 30, 60, 90 and 180 "
                     "degrees, and rotational ones of 60, 120 and 180; give one of those");
  }

  const Centre centre = read_centre(entry, maps.front(), count);
  Sector sector{.motions = {}, .centre = centre.point};
  for (int turns = 0; turns < cell.sides; turns += cell.sides / rotations) {
    sector.motions.push_back({turns});
  }
  if (is_mirrored) {
    int mirror = centre.mirror.value_or(0);
    if (!centre.mirror && rotations < cell.sides) {
      mirror = find_mirror(entry, centres_in(maps, centre.point), cell, count);
    }
    for (int rotation = 0; rotation < rotations; ++rotation) {
      sector.motions.push_back(sector.motions[rotation].after(cell, {mirror, true}));
    }
  }
  for (const Motion motion : sector.motions) {
    if (!keeps_grid(cell, motion, maps.front().centre({}) - centre.point)) {
      entry.fail("this symmetry does not take the meshes onto meshes; check 'centre' and 'sector'");
    }
  }
  return sector;
}

void count_copies(const Entry& entry, Problem& problem) {
  const std::vector<std::vector<Image>> images = images_in(problem);
  for (int index = 0; index < images.size(); ++index) {
    for (const Image image : images[index]) {
      if (own_symmetry(problem, index, image) == nullptr) {
        refuse_image(entry, problem, index, image);
      }
    }
    problem.meshes[index].copies =
        static_cast<double>(problem.symmetry.size()) / static_cast<double>(images[index].size());
  }
}

}  // namespace cometune::model
