#include "cometune/solver/output/peaking.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace cometune::output {
namespace {

/// A power, and the weight that it has in a mean.
struct Part {
  double power = 0;
  double weight = 1;
};

template <class Key>
double peak_over_mean(const std::map<Key, Part>& parts) {
  double peak = 0;
  Part all{0, 0};
  for (const auto& [key, part] : parts) {
    peak = std::max(peak, part.power / part.weight);
    all.power += part.power;
    all.weight += part.weight;
  }
  return peak * all.weight / all.power;
}

}  // namespace

Peaking peaking_of(const model::Problem& problem, const Powers& powers) {
  std::map<std::pair<double, double>, Part> columns;
  std::map<std::pair<int, int>, Part> assemblies;
  std::map<int, Part> layers;
  for (const PinPower& pin : powers.pins) {
    const model::Mesh& mesh = problem.meshes[pin.mesh];
    const model::MeshShape& shape = problem.types[mesh.type].shape;
    const double height = shape.three_dimensional() ? shape.height : 1;
    columns[{pin.x, pin.y}].power += height * pin.power;
    assemblies[{mesh.row, mesh.column}].power += height * pin.power;
    Part& layer = layers[pin.layer];
    layer.power += height * pin.power;
    layer.weight = height;
  }
  return {peak_over_mean(columns), peak_over_mean(assemblies), peak_over_mean(layers)};
}

}  // namespace cometune::output
