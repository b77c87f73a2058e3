#include "cometune/solver/core/rates.hpp"

#include <cmath>
#include <numeric>

#include "cometune/kernels/registry.hpp"
#include "cometune/solver/core/front_end.hpp"

namespace cometune::core {
namespace {

using response::ReactionRows;

TabulatedOperator reaction_operator(Vectors& vectors, const model::Problem& problem,
                                    const response::Basis& basis,
                                    const response::Library& library) {
  const kernels::Request request(reaction_workload(problem, basis), vectors.device(),
                                 accuracy_of(vectors.precision()));
  std::vector<Table> tables;
  for (const response::Response& response : library) {
    tables.push_back({response.grid, response.reactions});
  }
  return {vectors, request, kernels::default_candidate(request), tables};
}

void add_mesh(const model::Mesh& mesh, const model::MeshType& type, const double* values, double k,
              Rates& rates) {
  const ReactionRows rows = response::reaction_rows(type);
  const model::MeshShape& shape = type.shape;
  rates.production.push_back(k * values[ReactionRows::production]);
  rates.absorption.push_back(values[ReactionRows::absorption]);
  rates.balance.production += rates.production.back();
  rates.balance.absorption += rates.absorption.back();
  for (int face = 0; face < shape.faces(); ++face) {
    const model::Link& link = mesh.links[model::Motion{mesh.turns}.face(shape, face)];
    rates.balance.leakage +=
        link.kind == model::Link::Kind::vacuum ? values[rows.outflow(face)] : 0;
  }
  const double volume = shape.area() * (shape.three_dimensional() ? shape.height : 1);
  for (int group = 0; group < rows.groups; ++group) {
    rates.flux.push_back(values[ReactionRows::flux(group)] / volume);
  }
  rates.fissions.insert(rates.fissions.end(), values + rows.pin(0), values + rows.count());
}

void scale(Rates& rates, double factor) {
  for (std::vector<double>* values :
       {&rates.production, &rates.absorption, &rates.flux, &rates.incoming, &rates.fissions}) {
    for (double& value : *values) {
      value *= factor;
    }
  }
  rates.balance.production *= factor;
  rates.balance.absorption *= factor;
  rates.balance.leakage *= factor;
}

}  // namespace

RateMeter::RateMeter(Vectors& vectors, const model::Problem& problem,
                     const response::Library& library)
    : vectors_(vectors),
      problem_(problem),
      basis_(problem),
      reactions_(reaction_operator(vectors, problem, basis_, library)),
      rows_(vectors.zeros(reactions_.workload().y_size)) {}

Rates RateMeter::measure(Span currents, double k) {
  reactions_.set_k(k);
  reactions_.apply(currents, rows_);
  const std::vector<double> rows = vectors_.download(rows_);
  Rates rates;
  for (std::size_t index = 0; index < problem_.meshes.size(); ++index) {
    const model::Mesh& mesh = problem_.meshes[index];
    add_mesh(mesh, problem_.types[mesh.type], &rows[reactions_.workload().products[index].to], k,
             rates);
  }

  const Vector incoming = vectors_.zeros(currents.size / basis_.functions());
  vectors_.copy_runs(currents, incoming, {incoming.size, 1, basis_.functions(), 1});
  rates.incoming = vectors_.download(incoming);
  scale(rates, k / rates.balance.production);
  return rates;
}

bool is_fundamental(const Rates& rates) {
  const std::size_t per_mesh = rates.incoming.size() / rates.production.size();
  double signed_sum = 0;
  double absolute_sum = 0;
  for (auto first = rates.incoming.begin(); first != rates.incoming.end(); first += per_mesh) {
    const double inflow = std::reduce(first, first + per_mesh);
    signed_sum += inflow;
    absolute_sum += std::fabs(inflow);
  }
  return signed_sum > 0.999 * absolute_sum;
}

}  // namespace cometune::core
