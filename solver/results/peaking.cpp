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
  double weight_of_copies = 0;  ///< in the whole core
};

using Place = std::pair<double, double>;

struct PlaceHash {
  std::size_t operator()(const Place& place) const {
    return 31 * std::hash<double>()(place.first) + std::hash<double>()(place.second);
  }
};

double mean_of(const auto& parts) {
  Part all;
  for (const auto& [key, part] : parts) {
    all.power += part.weight > 0 ? part.power * part.weight_of_copies / part.weight : 0;
    all.weight += part.weight_of_copies;
  }
  return all.power / all.weight;
}

double peak_over_mean(const auto& parts) {
  double fullest = 0;
  for (const auto& [key, part] : parts) {
    fullest = std::max(fullest, part.weight);
  }
  double peak = 0;
  for (const auto& [key, part] : parts) {
    if (part.weight >= least_fullness * fullest) {
      peak = std::max(peak, part.power / part.weight);
    }
  }
  return peak / mean_of(parts);
}

double pin_column_peaking(const model::Problem& problem, const std::vector<PinPower>& pins) {
  std::unordered_map<Place, Part, PlaceHash> columns;
  // A column counts for as much of a pin as the model holds of it.
  std::map<Place, Part> pieces_in_layer;
  for (std::size_t index = 0; index < pins.size(); ++index) {
    const PinPower& pin = pins[index];
    if (index > 0 && pin.layer != pins[index - 1].layer) {
      pieces_in_layer.clear();
    }
    const Place place(pin.x, pin.y);
    Part whole;
    Part& in_layer = pin.share < 1 ? pieces_in_layer[place] : whole;
    in_layer.weight += pin.share;
    in_layer.weight_of_copies += pin.share * problem.meshes[pin.mesh].copies;
    Part& column = columns[place];
    column.power += pin.share * pin.length * pin.power;
    column.weight = std::max(column.weight, in_layer.weight);
    column.weight_of_copies = std::max(column.weight_of_copies, in_layer.weight_of_copies);
  }
  return peak_over_mean(columns);
}

/// By row and column.
std::map<std::pair<int, int>, Part> assemblies_of(const model::Problem& problem,
                                                  const std::vector<double>& powers) {
  std::map<std::pair<int, int>, Part> assemblies;
  for (std::size_t index = 0; index < powers.size(); ++index) {
    const model::Mesh& mesh = problem.meshes[index];
    const model::MeshType& type = problem.types[mesh.type];
    if (!type.pins.empty()) {
      Part& assembly = assemblies[{mesh.row, mesh.column}];
      assembly.power += (type.shape.three_dimensional() ? type.shape.height : 1) * powers[index];
      assembly.weight = 1;
      assembly.weight_of_copies = mesh.copies;
    }
  }
  return assemblies;
}

}  // namespace

Peaking radial_peaking(const model::Problem& problem, const std::vector<PinPower>& pins,
                       const std::vector<double>& meshes) {
  const auto assemblies = assemblies_of(problem, meshes);
  Peaking peaking{.pin_column = pin_column_peaking(problem, pins),
                  .assembly = peak_over_mean(assemblies)};
  const int rows = std::ranges::max(problem.meshes, {}, &model::Mesh::row).row + 1;
  const int columns = std::ranges::max(problem.meshes, {}, &model::Mesh::column).column + 1;
  peaking.assemblies.assign(rows, std::vector<std::optional<double>>(columns));
  const double mean = mean_of(assemblies);
  for (const auto& [place, assembly] : assemblies) {
    peaking.assemblies[place.first][place.second] = assembly.power / mean;
  }
  return peaking;
}

}  // namespace cometune::results
