#include "cometune/solver/model/reader/links.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "cometune/solver/model/geometry/images.hpp"
#include "cometune/solver/model/geometry/region.hpp"
#include "cometune/solver/model/reader/boundaries.hpp"

namespace cometune::model {
namespace {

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

/// Across the edge of a sector, to the mesh whose image lies there.
std::optional<Link> link_to_image(const Problem& problem, const MeshFinder& finder,
                                  const MeshShape& shape, int index, int face) {
  const Mesh& mesh = problem.meshes[index];
  const Point beyond = mesh.centre + shape.width(face) * shape.normal(face);
  for (const Motion motion : problem.symmetry) {
    const Link link{Link::Kind::neighbour, finder.at(mesh.layer, motion(shape, beyond)), motion};
    if (link.mesh == index && motion.mirrored && link.entrance(shape, face) == face) {
      return Link{Link::Kind::reflective};
    }
    if (link.mesh >= 0) {
      return link;
    }
  }
  return std::nullopt;
}

void link_images(Problem& problem, const MeshShape& shape) {
  const MeshFinder finder(problem.meshes, shape);
  for (int index = 0; index < problem.meshes.size(); ++index) {
    for (int face = 0; face < shape.sides; ++face) {
      problem.meshes[index].links[face] = link_to_image(problem, finder, shape, index, face)
                                              .value_or(problem.meshes[index].links[face]);
    }
  }
}

}  // namespace

void link_meshes(Problem& problem, const MeshShape& shape, const Map& map, const Entry& boundary) {
  std::vector<Mesh>& meshes = problem.meshes;
  const std::vector<Link> boundaries = read_boundaries(boundary, shape, problem.symmetry);
  const auto side_count =
      std::ranges::count_if(std::span(boundaries).first(shape.sides), &Link::passes);
  const Grid grid(meshes, map);
  for (Mesh& mesh : meshes) {
    const Site here = map.site(mesh.row, mesh.column);
    for (int face = 0; face < shape.faces(); ++face) {
      const bool side = face < shape.sides;
      const Site site = side ? here + step_across(shape.sides, face) : here;
      const int layer = mesh.layer + (side ? 0 : face == shape.top() ? 1 : -1);
      const int next = grid.at(layer, site);
      Link& link = mesh.links[face];
      link = next >= 0 ? Link{Link::Kind::neighbour, next} : boundaries[face];
      if (next < 0 && link.passes()) {
        link.mesh = grid.image(layer, site, face);
        const bool partly = side && shape.sides == 6 && side_count < 6 && link.mesh >= 0 &&
                            &meshes[link.mesh] != &mesh;
        if (link.mesh < 0 || partly) {
          boundary.fail(fmt::format(
              "the periodic {} face of the mesh in row {}, column {} has no partner; a periodic "
              "core is a full rectangle, or a full hexagon with all its sides periodic",
              face_names(shape)[face], mesh.row + 1, mesh.column + 1));
        }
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
  if (problem.symmetry.size() > 1) {
    link_images(problem, shape);
  }
}

}  // namespace cometune::model
