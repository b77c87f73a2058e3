#include "cometune/solver/target/survey.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cometune/base/message.hpp"
#include "cometune/solver/comet/response/k_grid.hpp"
#include "cometune/solver/monte_carlo/relaxation.hpp"
#include "cometune/solver/transport/pilot.hpp"

namespace cometune::target {
namespace {

using transport::MeshRows;

void count_flights(const model::Problem& problem, const std::vector<double>& tallies,
                   Survey& survey) {
  const transport::CoreTables core(problem.types, problem.meshes);
  const MeshRows& rows = core.rows();
  survey.shares.resize(problem.types.size());
  for (const transport::PlacedMesh& mesh : core.meshes()) {
    const double* values = &tallies[mesh.first_row];
    const double entries = std::reduce(values + rows.incoming(0, 0), values + rows.fissions(0));
    survey.shares[mesh.type] += entries;
    survey.crossings += entries;
    survey.flights += entries;
    for (int group = 0; group < rows.groups; ++group) {
      double majorant = 0;
      for (const model::Material& material : problem.types[mesh.type].materials) {
        majorant = std::max(majorant, material.total[group]);
      }
      survey.flights += majorant * MeshRows::track_unit * values[MeshRows::flux(group)];
    }
  }
  for (double& share : survey.shares) {
    share = survey.crossings > 0 ? share / survey.crossings : 0;
  }
}

std::string mesh_beyond_limit(const model::Problem& problem, double k, BareMeshes& known) {
  const double reference = response::k_of_step(response::nearest_k_step(k));
  // One such mesh settles the matter, so the pilots of a thousand types need not all run.
  constexpr std::size_t at_once = 64;
  for (std::size_t first = 0; first < problem.types.size(); first += at_once) {
    std::vector<int> some(std::min(at_once, problem.types.size() - first));
    std::iota(some.begin(), some.end(), first);
    std::vector<int> unknown = some;
    std::erase_if(unknown, [&](int type) { return known.contains(problem.types[type].digest); });
    const auto bare = transport::pilot_bare_meshes(problem.types, unknown);
    for (std::size_t index = 0; index < unknown.size(); ++index) {
      known[problem.types[unknown[index]].digest] = bare[index].k;
    }
    const auto bare_k = [&](int type) { return known.at(problem.types[type].digest); };
    const int highest = std::ranges::max(some, {}, bare_k);
    if (response::is_too_reactive(bare_k(highest), reference)) {
      return problem.types[highest].name;
    }
  }
  return "";
}

Survey run_pilots(const model::Problem& problem) {
  const transport::PilotResult pilot = transport::pilot_core(problem);
  Survey survey{.k = pilot.k};
  count_flights(problem, pilot.tallies, survey);
  survey.relaxation = monte_carlo::relaxation_generations(problem, pilot.births, pilot.sites);
  survey.mesh_relaxation = std::min(survey.relaxation, monte_carlo::mesh_relaxation_generations(
                                                           problem, pilot.births, pilot.sites));
  return survey;
}

}  // namespace

Survey survey_of(const model::Problem& problem, ranks::Communicator& comm) {
  Survey survey;
  unpack(comm.gather(comm.leads() ? pack(run_pilots(problem)) : "").front(), survey);
  return survey;
}

std::string too_reactive_mesh(const model::Problem& problem, double k, BareMeshes& known,
                              ranks::Communicator& comm) {
  return comm.gather(comm.leads() ? mesh_beyond_limit(problem, k, known) : "").front();
}

}  // namespace cometune::target
