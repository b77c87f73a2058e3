#include "cometune/solver/results/pin_volumes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cometune::results {
namespace {

std::vector<double> volumes_in(const model::MeshType& type) {
  constexpr int points = 1 << 20;
  const model::MeshShape& shape = type.shape;
  const double share =
      shape.pitch * shape.depth() * (shape.three_dimensional() ? shape.height : 1) / points;
  const model::GeometryView geometry = type.geometry.view();
  std::vector<double> volumes(type.pins.size());
  for (int index = 0; index < points && !volumes.empty(); ++index) {
    // Steps of the golden ratio cover the square evenly, and keep time with no lattice.
    const model::Point point{((index + 0.5) / points - 0.5) * shape.pitch,
                             (std::fmod(index * std::numbers::phi, 1.0) - 0.5) * shape.depth()};
    const double z = (std::fmod(index * std::numbers::sqrt2, 1.0) - 0.5) * shape.height;
    const int pin = shape.contains(point) ? geometry.locate(point, z).pin : -1;
    if (pin >= 0) {
      volumes[pin] += share;
    }
  }
  // A sliver that no point has hit must still have a finite flux.
  std::ranges::replace(volumes, 0.0, share);
  return volumes;
}

}  // namespace

std::vector<double> pin_volumes(const model::Problem& problem) {
  std::vector<std::vector<double>> by_type(problem.types.size());
  std::ranges::transform(problem.types, by_type.begin(), volumes_in);
  std::vector<double> volumes;
  for (const model::Mesh& mesh : problem.meshes) {
    volumes.insert(volumes.end(), by_type[mesh.type].begin(), by_type[mesh.type].end());
  }
  return volumes;
}

}  // namespace cometune::results
