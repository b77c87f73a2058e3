#include "cometune/solver/results/peaking.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

namespace cometune::results {
namespace {

/// A power, and the weight that it has in a mean.
struct Part {
  double power = 0;
  double weight = 0;
};

using Place = std::pair<double, double>;

struct PlaceHash {
  std::size_t operator()(const Place& place) const {
    return 31 * std::hash<double>()(place.first) + std::hash<double>()(place.second);
  }
};

double peak_over_mean(const auto& parts) {
  double fullest = 0;
  for (const auto& [key, part] : parts) {
    fullest = std::max(fullest, part.weight);
  }
  double peak = 0;
  Part all;
  for (const auto& [key, part] : parts) {
    if (part.weight >= least_fullness * fullest) {
      peak = std::max(peak, part.power / part.weight);
    }
    all.power += part.power;
    all.weight += part.weight;
  }
  return peak * all.weight / all.power;
}

double pin_column_peaking(const std::vector<PinPower>& pins) {
  std::unordered_map<Place, Part, PlaceHash> columns;
  // A column counts for as much of a pin as the model holds of it.
  std::map<Place, double> shares_in_layer;
  for (std::size_t index = 0; index < pins.size(); ++index) {
    const PinPower& pin = pins[index];
    if (index > 0 && pin.layer != pins[index - 1].layer) {
      shares_in_layer.clear();
    }
    const Place place(pin.x, pin.y);
    const double share = pin.share < 1 ? shares_in_layer[place] += pin.share : 1;
    Part& column = columns[place];
    column.power += pin.share * pin.length * pin.power;
    column.weight = std::max(column.weight, share);
  }
  return peak_over_mean(columns);
}

double assembly_peaking(const model::Problem& problem, const std::vector<double>& powers) {
  std::map<std::pair<int, int>, Part> assemblies;
  for (std::size_t index = 0; index < powers.size(); ++index) {
    const model::Mesh& mesh = problem.meshes[index];
    const model::MeshType& type = problem.types[mesh.type];
    if (!type.pins.empty()) {
      Part& assembly = assemblies[{mesh.row, mesh.column}];
      assembly.power += (type.shape.three_dimensional() ? type.shape.height : 1) * powers[index];
      assembly.weight = 1;
    }
  }
  return peak_over_mean(assemblies);
}

}  // namespace

Peaking radial_peaking(const model::Problem& problem, const std::vector<PinPower>& pins,
                       const std::vector<double>& meshes) {
  return {.pin_column = pin_column_peaking(pins), .assembly = assembly_peaking(problem, meshes)};
}

}  // namespace cometune::results
