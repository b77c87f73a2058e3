#include "cometune/solver/model/geometry/images.hpp"

#include "cometune/solver/model/geometry/region.hpp"

namespace cometune::model {

MeshFinder::MeshFinder(std::span<const Mesh> meshes, const MeshShape& shape)
    : unit_(shape.least_width() / 4) {
  for (int index = 0; index < meshes.size(); ++index) {
    meshes_.emplace(key_of(meshes[index].layer, meshes[index].centre), index);
  }
}

int MeshFinder::at(int layer, Point centre) const {
  const auto found = meshes_.find(key_of(layer, centre));
  return found == meshes_.end() ? -1 : found->second;
}

MeshFinder::Key MeshFinder::key_of(int layer, Point centre) const {
  return {layer, quantise(centre.x, unit_), quantise(centre.y, unit_)};
}

std::vector<std::vector<Image>> images_in(const Problem& problem) {
  const MeshShape& shape = problem.types.front().shape;
  const MeshFinder finder(problem.meshes, shape);
  std::vector<std::vector<Image>> images;
  for (const Mesh& mesh : problem.meshes) {
    images.emplace_back();
    for (const Motion motion : problem.symmetry) {
      if (const int found = finder.at(mesh.layer, motion(shape, mesh.centre)); found >= 0) {
        images.back().push_back({found, motion});
      }
    }
  }
  return images;
}

const Symmetry* own_symmetry(const Problem& problem, int mesh, Image image) {
  const Mesh& from = problem.meshes[mesh];
  const Mesh& to = problem.meshes[image.mesh];
  const MeshType& type = problem.types[from.type];
  const Motion into_core = image.motion.after(type.shape, {from.turns});
  const Motion own = Motion{to.turns}.inverse(type.shape).after(type.shape, into_core);
  return to.type == from.type ? type.symmetry(own) : nullptr;
}

}  // namespace cometune::model
