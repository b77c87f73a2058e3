#include "cometune/solver/comet/operators/crossings.hpp"

#include <numeric>
#include <utility>

#include "cometune/base/threads.hpp"
#include "cometune/solver/comet/decomposition/gathering.hpp"
#include "cometune/solver/comet/response/reaction_split.hpp"

namespace cometune::comet {
namespace {

/// [face in][group][face out] in the type's frame, for neutrons that enter evenly.
std::vector<double> transmissions_of(const model::MeshType& type, const response::Basis& basis,
                                     const response::Response& response, double k) {
  const response::ReactionRows rows = response::reaction_rows(type);
  const std::vector<double> weights = response.grid.weights(k);
  const response::BlockEntries entry(response::split_of_reactions(type), {basis, response.mirrors});
  const int faces = type.shape.faces();
  std::vector<double> transmissions(std::size_t{1} * faces * basis.groups() * faces);
  for (std::size_t node = 0; node < weights.size(); ++node) {
    const double* blocks = &response.reactions[node * response.reactions.size() / weights.size()];
    auto next = transmissions.begin();
    for (int face = 0; face < faces; ++face) {
      for (int group = 0; group < basis.groups(); ++group) {
        for (int exit = 0; exit < faces; ++exit) {
          *next++ += weights[node] * entry(blocks, rows.outflow(exit), basis.index(face, group, 0));
        }
      }
    }
  }
  return transmissions;
}

std::vector<double> passing_in(const Subdomain& domain, const Responses& responses,
                               const results::Rates& rates, double k) {
  const model::Problem& problem = domain.problem();
  const response::Basis basis(problem);
  std::vector<std::vector<double>> transmissions(problem.types.size());
  parallel_for(static_cast<int>(domain.types().size()), [&](int index, int /*thread*/) {
    const int type = domain.types()[index];
    transmissions[type] = transmissions_of(problem.types[type], basis, *responses[type], k);
  });

  const model::MeshShape& shape = problem.types.front().shape;
  const int faces = shape.faces();
  std::vector<double> passing(domain.meshes().size() * faces * faces);
  std::vector<int> in_core(faces);
  for (std::size_t place = 0; place < domain.meshes().size(); ++place) {
    const model::Mesh& mesh = problem.meshes[domain.meshes()[place]];
    for (int face = 0; face < faces; ++face) {
      in_core[face] = model::Motion{mesh.turns}.face(shape, face);
    }
    auto next = transmissions[mesh.type].begin();
    for (int face = 0; face < faces; ++face) {
      const std::size_t entry = place * faces + in_core[face];
      for (int group = 0; group < basis.groups(); ++group) {
        const double incoming = rates.incoming[entry * basis.groups() + group];
        for (int exit = 0; exit < faces; ++exit) {
          passing[entry * faces + in_core[exit]] += incoming * *next++;
        }
      }
    }
  }
  return passing;
}

}  // namespace

Crossings crossings_of(const Subdomain& domain, const Responses& responses,
                       const results::Rates& rates, double k) {
  const int groups = response::Basis(domain.problem()).groups();
  const int faces = domain.problem().types.front().shape.faces();
  std::vector<double> incoming;
  for (auto first = rates.incoming.begin(); first != rates.incoming.end(); first += groups) {
    incoming.push_back(std::reduce(first, first + groups));
  }
  return {shared_with_all(domain, std::move(incoming), faces),
          shared_with_all(domain, rates.outgoing, faces),
          shared_with_all(domain, passing_in(domain, responses, rates, k), faces * faces)};
}

}  // namespace cometune::comet
