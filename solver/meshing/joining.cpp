#include "cometune/solver/meshing/joining.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <span>
#include <tuple>
#include <utility>

#include "cometune/solver/meshing/arrays.hpp"
#include "cometune/solver/meshing/stacking.hpp"
#include "cometune/solver/model/layer_rows.hpp"

namespace cometune::meshing {
namespace {

using model::LayerRows;
using model::Link;
using model::Mesh;
using model::MeshType;
using Layer = std::span<const Mesh>;
using Layers = std::span<const Layer>;

std::vector<Layer> layers_of(const model::Problem& problem) {
  std::vector<Layer> layers;
  for (auto first = problem.meshes.begin(); first != problem.meshes.end();) {
    const auto end = std::ranges::upper_bound(problem.meshes, first->layer, {}, &Mesh::layer);
    layers.emplace_back(first, end);
    first = end;
  }
  return layers;
}

bool lies_on(Layer upper, Layer lower) {
  const auto position = [](const Mesh& mesh) {
    return std::tie(mesh.row, mesh.column, mesh.turns);
  };
  return upper.front().layer == lower.front().layer + 1 &&
         std::ranges::equal(upper, lower, {}, position, position);
}

/// Shares a run of thin layers among meshes of about the best height. That depends on the heights
/// alone, so a reshuffle or a rod move leaves all other meshes as they are.
void append_groups(const model::Problem& problem, Layers run, std::vector<Layers>& groups) {
  const auto height_of = [&](Layer layer) {
    return problem.types[layer.front().type].shape.height;
  };
  const double height = std::transform_reduce(run.begin(), run.end(), 0.0, std::plus(), height_of);
  const double count = std::max(1.0, std::round(height / problem.types.front().best_height()));
  double bottom = 0;
  int last = -1;
  for (const Layer& layer : run) {
    const auto group = static_cast<int>(count * (bottom + height_of(layer) / 2) / height + 1e-6);
    if (std::exchange(last, group) != group) {
      groups.emplace_back(&layer, 0);
    }
    groups.back() = {groups.back().data(), &layer + 1};
    bottom += height_of(layer);
  }
}

/// The layers that each make one layer of the joined problem.
std::vector<Layers> groups_of(const model::Problem& problem, Layers layers) {
  const auto is_thin = [&](Layer layer) {
    const MeshType& type = problem.types[layer.front().type];
    return model::is_thin(type.shape.height, type.best_height());
  };
  std::vector<Layers> groups;
  for (auto first = layers.begin(); first != layers.end();) {
    auto end = first + 1;
    while (end != layers.end() && is_thin(*first) && is_thin(*end) && lies_on(*end, *(end - 1))) {
      ++end;
    }
    append_groups(problem, {first, end}, groups);
    first = end;
  }
  return groups;
}

void append(std::vector<double>& values, const double* first, std::size_t count) {
  values.insert(values.end(), first, first + count);
}

}  // namespace

Joining::Joining(const model::Problem& thin) : thin_(thin), joined_(thin) {
  if (thin.types.front().shape.three_dimensional() && thin.may_join_meshes()) {
    join_meshes();
    link_meshes();
    find_offsets();
  }
}

void Joining::join_meshes() {
  const std::vector<Layer> layers = layers_of(thin_);
  joined_.types.clear();
  joined_.meshes.clear();
  places_.resize(thin_.meshes.size());
  std::map<std::vector<int>, int> numbers;
  int lost_layers = 0;
  for (const Layers group : groups_of(thin_, layers)) {
    for (std::size_t position = 0; position < group.front().size(); ++position) {
      std::vector<int> types;
      for (const Layer layer : group) {
        places_[&layer[position] - thin_.meshes.data()] = {static_cast<int>(joined_.meshes.size()),
                                                           static_cast<int>(types.size()),
                                                           group.size() > 1};
        types.push_back(layer[position].type);
      }
      if (numbers.try_emplace(types, joined_.types.size()).second) {
        joined_.types.push_back(group.size() > 1 ? stacked(thin_.types, types)
                                                 : thin_.types[types.front()]);
      }
      Mesh& mesh = joined_.meshes.emplace_back(group.front()[position]);
      const model::MeshShape& shape = joined_.types[numbers[types]].shape;
      mesh.z += (shape.height - thin_.types[mesh.type].shape.height) / 2;
      mesh.type = numbers[types];
      mesh.layer -= lost_layers;
      mesh.links[shape.top()] = group.back()[position].links[shape.top()];
    }
    lost_layers += static_cast<int>(group.size()) - 1;
  }
}

void Joining::link_meshes() {
  for (Mesh& mesh : joined_.meshes) {
    for (Link& link : mesh.links) {
      link.mesh = link.passes() ? places_[link.mesh].mesh : link.mesh;
    }
  }
}

void Joining::find_offsets() {
  std::vector<Place> firsts(1);
  for (const Mesh& mesh : joined_.meshes) {
    const MeshType& type = joined_.types[mesh.type];
    Place next = firsts.back();
    next.first_pin += type.pins.size();
    next.first_slice += type.slicing().count();
    next.among_layers += type.stack.layers();
    firsts.push_back(next);
  }
  for (Place& place : places_) {
    const model::Stack& stack = joined_.types[joined_.meshes[place.mesh].type].stack;
    const int pins_below = place.layer == 0 ? 0 : stack.pin_ends[place.layer - 1];
    place.first_pin = firsts[place.mesh].first_pin + pins_below;
    place.first_slice = firsts[place.mesh].first_slice + pins_below;
    place.among_layers = firsts[place.mesh].among_layers + place.layer;
  }
}

const MeshType& Joining::type_of(std::size_t mesh) const {
  return thin_.types[thin_.meshes[mesh].type];
}

std::vector<double> Joining::split_slices(const std::vector<double>& values) const {
  std::vector<double> thin;
  thin.reserve(values.size());
  for (std::size_t mesh = 0; mesh < places_.size(); ++mesh) {
    append(thin, values.data() + places_[mesh].first_slice, type_of(mesh).slicing().count());
  }
  return thin;
}

std::vector<double> Joining::split_pins(const std::vector<double>& values,
                                        std::size_t width) const {
  std::vector<double> thin;
  for (std::size_t mesh = 0; mesh < places_.size() && !values.empty(); ++mesh) {
    const model::Slicing own = type_of(mesh).slicing();
    const model::Slicing runs{static_cast<int>(own.pins * width),
                              places_[mesh].is_joined ? own.slices : 1};
    runs.append_pin_sums(values.data() + places_[mesh].first_pin * width, thin);
  }
  return thin;
}

const double* Joining::outflow(const results::Rates& joined, int mesh, int face) const {
  const model::MeshShape& shape = type_of(mesh).shape;
  const LayerRows rows{thin_.groups, shape.faces()};
  const model::Motion into_type{shape.sides - thin_.meshes[mesh].turns};
  return &joined.layers[places_[mesh].among_layers * rows.count() +
                        rows.outflow(into_type.face(shape, face), 0)];
}

void Joining::append_layer(const results::Rates& joined, int mesh, results::Rates& rates) const {
  const Place& place = places_[mesh];
  const model::MeshShape& shape = type_of(mesh).shape;
  const LayerRows rows{thin_.groups, shape.faces()};
  const int layers = joined_.types[joined_.meshes[place.mesh].type].stack.layers();
  const double* own = &joined.layers[place.among_layers * rows.count()];
  // The layers count expectations, and the mesh what really happened, which balances exactly.
  const auto share_of = [&](int row) {
    double total = 0;
    for (int layer = 0; layer < layers; ++layer) {
      total += own[(layer - place.layer) * rows.count() + row];
    }
    return total == 0 ? 1.0 / layers : own[row] / total;
  };
  rates.production.push_back(share_of(LayerRows::production) * joined.production[place.mesh]);
  rates.absorption.push_back(share_of(LayerRows::absorption) * joined.absorption[place.mesh]);
  for (int group = 0; group < rows.groups; ++group) {
    rates.flux.push_back(own[LayerRows::flux(group)] / (shape.area() * shape.height));
  }
  for (int face = 0; face < rows.faces; ++face) {
    const double* leaving = outflow(joined, mesh, face);
    rates.outgoing.push_back(std::reduce(leaving, leaving + rows.groups));
    const Link& link = thin_.meshes[mesh].links[face];
    if (link.passes() && !places_[link.mesh].is_joined) {
      append(rates.incoming, &joined.incoming[(place.mesh * rows.faces + face) * rows.groups],
             rows.groups);
    } else {
      rates.incoming.resize(rates.incoming.size() + rows.groups);
    }
  }
}

void Joining::pass_between_layers(const results::Rates& joined, results::Rates& rates) const {
  const model::MeshShape& shape = thin_.types.front().shape;
  for (int mesh = 0; mesh < places_.size(); ++mesh) {
    for (int face = 0; face < shape.faces() && places_[mesh].is_joined; ++face) {
      const Link& link = thin_.meshes[mesh].links[face];
      const std::size_t next = link.passes() ? link.mesh : mesh;
      const std::size_t first = (next * shape.faces() + link.entrance(shape, face)) * thin_.groups;
      for (int group = 0; group < thin_.groups && places_[next].is_joined; ++group) {
        rates.incoming[first + group] +=
            (1 - link.lost_share()) * outflow(joined, mesh, face)[group];
      }
    }
  }
}

results::Rates Joining::split(const results::Rates& joined) const {
  const std::size_t groups = thin_.groups;
  const std::size_t faces = thin_.types.front().shape.faces();
  results::Rates rates{.balance = joined.balance,
                       .fissions = split_slices(joined.fissions),
                       .pin_absorption = split_pins(joined.pin_absorption, 1),
                       .pin_production = split_pins(joined.pin_production, 1),
                       .pin_track_length = split_pins(joined.pin_track_length, groups)};
  for (int mesh = 0; mesh < places_.size(); ++mesh) {
    const std::size_t same = places_[mesh].mesh;
    if (places_[mesh].is_joined) {
      append_layer(joined, mesh, rates);
    } else {
      rates.production.push_back(joined.production[same]);
      rates.absorption.push_back(joined.absorption[same]);
      append(rates.flux, &joined.flux[same * groups], groups);
      append(rates.incoming, &joined.incoming[same * faces * groups], faces * groups);
      append(rates.outgoing, &joined.outgoing[same * faces], faces);
    }
  }
  pass_between_layers(joined, rates);
  return rates;
}

/// The slices of a pin are taken to share their noise, which therefore adds linearly.
results::PowerNoise Joining::split(const results::PowerNoise& noise,
                                   const results::Rates& joined) const {
  const std::vector<double> fissions = sums_by_pin(joined_, joined.fissions);
  results::PowerNoise thin{
      .pins = quotients(split_pins(products(fissions, noise.pins), 1), split_pins(fissions, 1))};
  for (const Place& place : places_) {
    thin.meshes.push_back(place.is_joined ? noise.layers[place.among_layers]
                                          : noise.meshes[place.mesh]);
  }
  return thin;
}

}  // namespace cometune::meshing
