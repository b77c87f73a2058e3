#pragma once

#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "cometune/solver/model/problem.hpp"

// A problem with a symmetry holds one sector of its core. The motions of `Problem::symmetry` take
// each of its meshes to that mesh's images, which make up the whole.

namespace cometune::model {

/// Finds meshes by their centres.
class MeshFinder {
 public:
  MeshFinder(std::span<const Mesh> meshes, const MeshShape& shape);

  /// −1 if there is none.
  int at(int layer, Point centre) const;

 private:
  using Key = std::tuple<int, double, double>;
  Key key_of(int layer, Point centre) const;

  double unit_;
  std::map<Key, int> meshes_;
};

/// An image that the problem holds as a mesh of its own. A mesh on a line of symmetry is its own
/// image more than once.
struct Image {
  int mesh = 0;
  Motion motion;
};

/// By mesh, beginning with the mesh itself under the identity.
std::vector<std::vector<Image>> images_in(const Problem& problem);

/// What the motion is in the frame of the mesh's type. Null if it does not take the contents of
/// that mesh onto those of the image.
const Symmetry* own_symmetry(const Problem& problem, int mesh, Image image);

}  // namespace cometune::model
