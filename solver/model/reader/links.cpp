#include "cometune/solver/model/reader/links.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace cometune::model {
namespace {

enum class Boundary { vacuum, reflective, periodic };

Names face_names(const MeshShape& shape) {
  Names names = shape.sides == 4
                    ? Names{"east", "north", "west", "south"}
                    : Names{"east", "northeast", "northwest", "west", "southwest", "southeast"};
  if (shape.three_dimensional()) {
    names.insert(names.end(), {"bottom", "top"});
  }
  return names;
}

std::vector<Boundary> read_boundaries(const Entry& entry, const MeshShape& shape) {
  const Names faces = face_names(shape);
  for (const char* end : {"bottom", "top"}) {
    if (!shape.three_dimensional() && entry.find(end) != nullptr) {
      entry.at(end).fail(fmt::format(
          "a 2-D core has no {}; remove it, or give the core 'layers' to make it 3-D", end));
    }
  }
  for (const char* corner : {"north", "south"}) {
    if (shape.sides == 6 && entry.find(corner) != nullptr) {
      entry.at(corner).fail(fmt::format(
          "no face of a hexagonal mesh looks {0}; use '{0}east' and '{0}west'", corner));
    }
  }
  Names keys = faces;
  keys.emplace_back("sides");
  entry.allow(keys);
  const auto read = [](const Entry& value) {
    return static_cast<Boundary>(value.choice({"vacuum", "reflective", "periodic"}));
  };
  std::ranges::for_each(entry.members(), read);

  std::vector<Boundary> boundaries;
  for (int face = 0; face < shape.faces(); ++face) {
    const Entry* value = entry.find(faces[face]);
    if (value == nullptr && face < shape.sides) {
      value = entry.find("sides");
    }
    if (value == nullptr) {
      entry.fail(
          fmt::format("the boundary does not cover the {0} face; add '{0}: vacuum', "
                      "'reflective' or 'periodic'",
                      faces[face]));
    }
    boundaries.push_back(read(*value));
  }
  for (int face = 0; face < shape.faces(); ++face) {
    if (boundaries[face] == Boundary::periodic &&
        boundaries[shape.opposite(face)] != Boundary::periodic) {
      entry.fail(fmt::format("the {} face is periodic but the {} face is not; make both periodic",
                             faces[face], faces[shape.opposite(face)]));
    }
  }
  return boundaries;
}

/// The meshes by position, and the shifts by which a periodic core repeats.
class Grid {
 public:
  Grid(const std::vector<Mesh>& meshes, const Map& map) : sides_(map.cell.sides) {
    Site low = map.site(meshes[0].row, meshes[0].column);
    Site high = low;
    for (const Mesh& mesh : meshes) {
      const Site site = map.site(mesh.row, mesh.column);
      meshes_.emplace_hint(meshes_.end(), std::tuple(mesh.layer, -site.j, site.i), meshes_.size());
      low = {std::min(low.i, site.i), std::min(low.j, site.j)};
      high = {std::max(high.i, site.i), std::max(high.j, site.j)};
    }
    size_ = {high.i - low.i + 1, high.j - low.j + 1};
    layers_ = meshes.back().layer - meshes.front().layer + 1;
  }

  int at(int layer, Site site) const {
    const auto found = meshes_.find({layer, -site.j, site.i});
    return found == meshes_.end() ? -1 : found->second;
  }

  /// The mesh whose periodic image lies at a position just past `face`.
  int image(int layer, Site site, int face) const {
    if (face >= sides_) {
      return at(face == sides_ ? layer + layers_ : layer - layers_, site);
    }
    if (sides_ == 4 || size_ == Site{1, 1}) {
      const Site step = step_across(sides_, face);
      return at(layer, site + Site{-step.i * size_.i, -step.j * size_.j});
    }
    // Hexagons of n rings around a centre tile the plane with the shift (2n + 1, −n) and its turns.
    Site shift{size_.j, -size_.j / 2};
    const int tile = shift.i * shift.i + shift.i * shift.j + shift.j * shift.j;
    if (meshes_.size() != static_cast<std::size_t>(tile) * layers_) {
      return -1;
    }
    for (int turn = 0; turn < 6; ++turn) {
      if (const int mesh = at(layer, site + shift); mesh >= 0) {
        return mesh;
      }
      shift = {-shift.j, shift.i + shift.j};
    }
    return -1;
  }

 private:
  int sides_;
  Site size_;
  int layers_ = 0;
  std::map<std::tuple<int, int, int>, int> meshes_;
};

}  // namespace

void link_meshes(std::vector<Mesh>& meshes, const MeshShape& shape, const Map& map,
                 const Entry& boundary) {
  const std::vector<Boundary> boundaries = read_boundaries(boundary, shape);
  const auto side_count =
      std::count(boundaries.begin(), boundaries.begin() + shape.sides, Boundary::periodic);
  const Grid grid(meshes, map);
  for (Mesh& mesh : meshes) {
    const Site here = map.site(mesh.row, mesh.column);
    for (int face = 0; face < shape.faces(); ++face) {
      const bool side = face < shape.sides;
      const Site site = side ? here + step_across(shape.sides, face) : here;
      const int layer = mesh.layer + (side ? 0 : face == shape.top() ? 1 : -1);
      int next = grid.at(layer, site);
      if (next < 0 && boundaries[face] == Boundary::periodic) {
        next = grid.image(layer, site, face);
        const bool partly =
            side && shape.sides == 6 && side_count < 6 && next >= 0 && &meshes[next] != &mesh;
        if (next < 0 || partly) {
          boundary.fail(fmt::format(
              "the periodic {} face of the mesh in row {}, column {} has no partner; a periodic "
              "core is a full rectangle, or a full hexagon with all its sides periodic",
              face_names(shape)[face], mesh.row + 1, mesh.column + 1));
        }
      }
      if (next >= 0) {
        mesh.links[face] = {Link::Kind::neighbour, next};
      } else if (boundaries[face] == Boundary::reflective) {
        mesh.links[face].kind = Link::Kind::reflective;
      }
    }
  }
  for (int index = 0; index < meshes.size(); ++index) {
    for (int face = 0; face < shape.faces(); ++face) {
      const int next = meshes[index].links[face].mesh;
      if (next >= 0 && meshes[next].links[shape.opposite(face)].mesh != index) {
        boundary.fail(
            "copies of this core do not tile the plane, so it cannot be periodic; make "
            "the map a full hexagon");
      }
    }
  }
}

}  // namespace cometune::model
