#include "cometune/solver/core/rates.hpp"

#include <array>
#include <cmath>
#include <numeric>

namespace cometune::core {
namespace {

using response::ReactionRows;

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
  for (int pin = 0; pin < rows.pins && rows.pin_details; ++pin) {
    rates.pin_absorption.push_back(values[rows.pin_absorption(pin)]);
    rates.pin_production.push_back(values[rows.pin_production(pin)]);
    for (int group = 0; group < rows.groups; ++group) {
      rates.pin_track_length.push_back(values[rows.pin_flux(pin, group)]);
    }
  }
}

void scale(Rates& rates, double factor) {
  for (std::vector<double>* values :
       {&rates.production, &rates.absorption, &rates.flux, &rates.incoming, &rates.fissions,
        &rates.pin_absorption, &rates.pin_production, &rates.pin_track_length}) {
    for (double& value : *values) {
      value *= factor;
    }
  }
  rates.balance.production *= factor;
  rates.balance.absorption *= factor;
  rates.balance.leakage *= factor;
}

}  // namespace

RateMeter::RateMeter(Vectors& vectors, const Part& part, const Responses& responses,
                     const Blueprint& blueprint)
    : vectors_(vectors),
      part_(part),
      basis_(part.problem()),
      reactions_(vectors, blueprint),
      rows_(vectors.zeros(reactions_.y_size())) {
  for (const int type : part.types()) {
    reactions_.add({responses[type]->grid, responses[type]->reactions});
  }
}

Rates RateMeter::measure(Span currents, double k) {
  const std::vector<double> rows = reaction_rows(currents, k);
  Rates rates{.incoming = first_moments(currents), .fissions = fissions_in(part_, rows)};
  const double* values = rows.data();
  for (const int index : part_.meshes()) {
    const model::Mesh& mesh = part_.problem().meshes[index];
    const model::MeshType& type = part_.problem().types[mesh.type];
    add_mesh(mesh, type, values, k, rates);
    values += response::reaction_rows(type).count();
  }
  std::array sums{rates.balance.production, rates.balance.absorption, rates.balance.leakage};
  team().sum(sums);
  rates.balance = {sums[0], sums[1], sums[2]};
  scale(rates, k / rates.balance.production);
  return rates;
}

std::vector<double> RateMeter::fissions(Span currents, double k) {
  return fissions_in(part_, reaction_rows(currents, k));
}

std::vector<double> RateMeter::importance(Span adjoint, const Rates& rates) {
  std::vector<double> worth = first_moments(adjoint);
  std::array sums{std::inner_product(worth.begin(), worth.end(), rates.incoming.begin(), 0.0),
                  std::reduce(rates.incoming.begin(), rates.incoming.end())};
  team().sum(sums);
  const double mean = sums[0] / sums[1];
  for (double& value : worth) {
    value /= mean;
  }
  return worth;
}

std::vector<double> RateMeter::reaction_rows(Span currents, double k) {
  reactions_.set_k(k);
  reactions_.apply(currents, rows_);
  return vectors_.download(rows_);
}

std::vector<double> RateMeter::first_moments(Span currents) {
  const Vector moments = vectors_.zeros(currents.size / basis_.functions());
  vectors_.copy_runs(currents, moments, {moments.size, 1, basis_.functions(), 1});
  return vectors_.download(moments);
}

std::vector<double> fissions_in(const Part& part, const std::vector<double>& rows) {
  std::vector<double> fissions;
  auto first = rows.begin();
  for (const int mesh : part.meshes()) {
    const ReactionRows layout = response::reaction_rows(part.type_of(mesh));
    fissions.insert(fissions.end(), first + layout.pin(0), first + layout.pin(layout.pins));
    first += layout.count();
  }
  return fissions;
}

bool is_fundamental(const Part& part, const Rates& rates) {
  const int per_mesh = part.problem().types.front().shape.faces() * part.problem().groups;
  double signed_sum = 0;
  double absolute_sum = 0;
  for (auto first = rates.incoming.begin(); first != rates.incoming.end(); first += per_mesh) {
    const double inflow = std::reduce(first, first + per_mesh);
    signed_sum += inflow;
    absolute_sum += std::fabs(inflow);
  }
  return part.team().total(signed_sum - 0.999 * absolute_sum) > 0;
}

}  // namespace cometune::core
