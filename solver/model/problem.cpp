#include "cometune/solver/model/problem.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "cometune/kernels/error.hpp"

namespace cometune::model {

bool Material::fissions() const {
  return std::ranges::any_of(nu_fission, [](double value) { return value > 0; });
}

std::vector<double> Material::moments(int from, int to) const {
  std::vector<double> values(scatter.size());
  std::ranges::transform(scatter, values.begin(),
                         [&](const auto& matrix) { return matrix[from * groups() + to]; });
  return values;
}

bool MeshType::fissions() const {
  return outside ? outside->fissions : std::ranges::any_of(materials, &Material::fissions);
}

Slicing MeshType::slicing() const {
  // The limit keeps the response of a mesh as tall as a core within a few times that of a cube.
  constexpr int most_slices = 24;
  Slicing slicing{.pins = static_cast<int>(pins.size())};
  if (shape.three_dimensional() && !outside) {
    const int needed = static_cast<int>(std::ceil(shape.height / thickest_slice - 1e-9));
    slicing.slices = std::clamp(needed, 1, most_slices);
    slicing.per_cm = static_cast<float>(slicing.slices / shape.height);
  }
  return slicing;
}

void fit_slices(Problem& problem) {
  constexpr int fewest_slices = 10;
  std::map<int, double> fuelled_layers;
  bool has_open_end = false;
  for (const Mesh& mesh : problem.meshes) {
    const MeshType& type = problem.types[mesh.type];
    if (type.shape.three_dimensional() && !type.pins.empty()) {
      fuelled_layers[mesh.layer] = type.shape.height;
      for (const int end : {type.shape.bottom(), type.shape.top()}) {
        const Link& link = mesh.links[end];
        has_open_end = has_open_end || link.kind == Link::Kind::vacuum ||
                       (link.kind == Link::Kind::neighbour &&
                        problem.types[problem.meshes[link.mesh].type].pins.empty());
      }
    }
  }
  // Fuel that never ends along z has no shape of the size of its height.
  if (!has_open_end) {
    return;
  }
  double fuel_height = 0;
  for (const auto& [layer, height] : fuelled_layers) {
    fuel_height += height;
  }
  for (MeshType& type : problem.types) {
    type.thickest_slice = std::min(type.thickest_slice, fuel_height / fewest_slices);
  }
}

void require_geometry(const Problem& problem, const std::string& what) {
  if (problem.has_outside_responses()) {
    throw InputError(what + " needs materials and geometry, and this problem has only `responses`");
  }
}

}  // namespace cometune::model
