#include "cometune/solver/target/costs.hpp"

#include <algorithm>
#include <cmath>

#include "cometune/solver/comet/load_balance/memory.hpp"
#include "cometune/solver/monte_carlo/monte_carlo.hpp"
#include "cometune/solver/results/bounds.hpp"

namespace cometune::target {
namespace {

/// What a CPU core does in the time of one flight.
constexpr double multiply_adds_per_flight = 400;
constexpr double finished_entries_per_flight = 1;

constexpr double usual_applications = 50;

int pins_in(const model::MeshType& type) {
  const auto is_pin = [](const model::PinPiece& piece) { return !piece.is_zone; };
  return static_cast<int>(std::ranges::count_if(type.pieces, is_pin));
}

}  // namespace

double histories_per_slice(double target) {
  constexpr double at_usual_target = 4000;
  return at_usual_target * std::pow(results::usual_target / std::max(target, 30e-5), 2);
}

std::int64_t census_histories(std::size_t cells, double target) {
  const double at_usual_target = std::max(1e6, 200 * static_cast<double>(cells));
  const double factor = std::pow(results::usual_target / target, 2);
  return std::llround(at_usual_target * std::clamp(factor, 0.1, 10.0));
}

bool is_one_body(const model::Problem& problem) {
  std::int64_t pins = 0;
  for (const model::Mesh& mesh : problem.meshes) {
    pins += pins_in(problem.types[mesh.type]);
  }
  const auto is_shaped = [](const model::MeshType& type) { return type.materials.size() > 1; };
  return pins <= 1 && std::ranges::any_of(problem.types, is_shaped);
}

double comet_allowance(const model::Problem& problem, const Survey& survey, double target,
                       double uses) {
  // Much of COMET's cost does not fall with a looser target, and its responses are worth as much.
  const double priced = std::min(target, results::usual_target);
  double slices = 0;
  for (const model::Mesh& mesh : problem.meshes) {
    const model::MeshType& type = problem.types[mesh.type];
    slices += mesh.copies * type.slicing().slices * pins_in(type);
  }
  return survey.flights *
         (uses * monte_carlo::likely_histories(survey.k, priced, survey.relaxation) +
          slices * histories_per_slice(priced));
}

double comet_cost(const model::Problem& problem, const Survey& survey) {
  const response::Basis basis(problem);
  const double functions = basis.functions();
  const double moments = basis.mesh_size();
  // A history flies until it leaves the mesh, and then adds an outer product.
  const double history = survey.flights / std::max(survey.crossings, 1.0) +
                         functions * (functions + 100) / multiply_adds_per_flight;
  double cost = 0;
  std::vector<double> applications;
  for (const model::MeshType& type : problem.types) {
    const comet::ResponseSize size = comet::size_of_response(type, basis);
    const auto histories = type.chosen_histories ? type.chosen_histories->usual : problem.histories;
    cost += history * static_cast<double>(histories);
    cost += size.nodes * (moments * moments + size.reactions) / finished_entries_per_flight;
    applications.push_back(usual_applications * size.currents / multiply_adds_per_flight);
  }
  for (const model::Mesh& mesh : problem.meshes) {
    cost += applications[mesh.type];
  }
  return cost;
}

}  // namespace cometune::target
