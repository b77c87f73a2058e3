#include "cometune/solver/core/rates.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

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
  const std::size_t first_face = rates.outgoing.size();
  rates.outgoing.resize(first_face + shape.faces());
  for (int face = 0; face < shape.faces(); ++face) {
    const int in_core = model::Motion{mesh.turns}.face(shape, face);
    const double outflow = values[rows.outflow(face)];
    rates.outgoing[first_face + in_core] = outflow;
    rates.balance.leakage += mesh.links[in_core].kind == model::Link::Kind::vacuum ? outflow : 0;
  }
  const double volume = shape.area() * (shape.three_dimensional() ? shape.height : 1);
  for (int group = 0; group < rows.groups; ++group) {
    rates.flux.push_back(values[ReactionRows::flux(group)] / volume);
  }
  for (int pin = 0; pin < rows.slicing.pins && rows.pin_details; ++pin) {
    rates.pin_absorption.push_back(values[rows.pin_absorption(pin)]);
    rates.pin_production.push_back(values[rows.pin_production(pin)]);
    for (int group = 0; group < rows.groups; ++group) {
      rates.pin_track_length.push_back(values[rows.pin_flux(pin, group)]);
    }
  }
}

void scale(Rates& rates, double factor) {
  for (std::vector<double>* values :
       {&rates.production, &rates.absorption, &rates.flux, &rates.incoming, &rates.outgoing,
        &rates.fissions, &rates.pin_absorption, &rates.pin_production, &rates.pin_track_length}) {
    for (double& value : *values) {
      value *= factor;
    }
  }
  rates.balance.production *= factor;
  rates.balance.absorption *= factor;
  rates.balance.leakage *= factor;
}

/// Calls use(first, end) with the rows of each mesh's pins, among those of `reaction_workload`.
template <class Use>
void for_pins_of_each_mesh(const Part& part, Use&& use) {
  std::int64_t start = 0;
  for (const int mesh : part.meshes()) {
    const ReactionRows layout = response::reaction_rows(part.type_of(mesh));
    use(start + layout.fissions(0), start + layout.fissions(layout.slicing.count()));
    start += layout.count();
  }
}

std::vector<double> pin_marks(const Part& part, std::int64_t rows) {
  std::vector<double> marks(rows);
  for_pins_of_each_mesh(part, [&](std::int64_t first, std::int64_t end) {
    std::fill(marks.begin() + first, marks.begin() + end, 1);
  });
  return marks;
}

}  // namespace

RateMeter::RateMeter(Vectors& vectors, const Part& part, const Responses& responses,
                     TabulatedOperator reactions)
    : vectors_(vectors),
      part_(part),
      basis_(part.problem()),
      reactions_(std::move(reactions)),
      rows_(vectors.zeros(reactions_.y_size())),
      other_rows_(vectors.zeros(rows_.size)),
      is_pin_(vectors.upload(pin_marks(part, rows_.size))) {
  for (const int type : part.types()) {
    reactions_.upload({responses[type]->grid, responses[type]->reactions});
  }
}

Rates RateMeter::measure(Span currents, double k) {
  react(currents, k, rows_);
  const std::vector<double> rows = vectors_.download(rows_);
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
  react(currents, k, rows_);
  return fissions_in(part_, vectors_.download(rows_));
}

double RateMeter::power_difference(Span currents, double k, Span other_currents, double other_k) {
  // Behind a thick shield a power is all rounding, so the faintest count as this part of the mean.
  constexpr double faintest = 1e-3;
  react(other_currents, other_k, other_rows_);
  react(currents, k, rows_);
  const std::vector<double> sums = vectors_.dots({rows_, other_rows_, is_pin_}, is_pin_);
  const double total = sums[0];
  const double other_total = sums[1];
  const double pins = sums[2];
  vectors_.combine(other_rows_, {{total / other_total, other_rows_}, {-1, rows_}});
  return vectors_.largest_ratio(other_rows_, rows_, is_pin_, faintest * total / pins);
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

void RateMeter::react(Span currents, double k, Span rows) {
  reactions_.set_k(k);
  reactions_.apply(currents, rows);
}

std::vector<double> RateMeter::first_moments(Span currents) {
  const Vector moments = vectors_.zeros(currents.size / basis_.functions());
  vectors_.copy_runs(currents, moments, {moments.size, 1, basis_.functions(), 1});
  return vectors_.download(moments);
}

std::vector<double> fissions_in(const Part& part, const std::vector<double>& rows) {
  std::vector<double> fissions;
  fissions.reserve(rows.size());
  for_pins_of_each_mesh(part, [&](std::int64_t first, std::int64_t end) {
    fissions.insert(fissions.end(), rows.begin() + first, rows.begin() + end);
  });
  return fissions;
}

}  // namespace cometune::core
