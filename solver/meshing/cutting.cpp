#include "cometune/solver/meshing/cutting.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "cometune/solver/meshing/arrays.hpp"
#include "cometune/solver/model/geometry/region.hpp"
#include "cometune/solver/model/map.hpp"

namespace cometune::meshing {

using model::Link;
using model::Mesh;

Cutting::Cutting(const model::Problem& whole, Parts parts)
    : whole_(whole), parts_(std::move(parts)), cut_(whole) {
  cut_.types = parts_.types();
  place_parts();
  link_parts();
}

void Cutting::place_parts() {
  const std::vector<Mesh>& meshes = whole_.meshes;
  const int across = parts_.across();
  const int cells = across * across;
  cut_.meshes.clear();
  runs_.resize(meshes.size());
  int added_layers = 0;
  for (int first = 0, end = 0; first < meshes.size(); first = end) {
    end = static_cast<int>(std::ranges::upper_bound(meshes, meshes[first].layer, {}, &Mesh::layer) -
                           meshes.begin());
    const int levels = levels_of(first);
    for (int index = first; index < end; ++index) {
      runs_[index] = {static_cast<int>(origins_.size()) + (index - first) * cells,
                      (end - first) * cells};
    }
    for (int level = 0; level < levels; ++level) {
      for (int index = first; index < end; ++index) {
        const model::MeshShape& shape = whole_.types[meshes[index].type].shape;
        for (GridCell cell{0, across}; cell.index < cells; ++cell.index) {
          const Part& part = part_of(origins_.emplace_back(Origin{index, level, cell.index}));
          Mesh& mesh = cut_.meshes.emplace_back(meshes[index]);
          mesh.type = part.type;
          mesh.turns = (mesh.turns + part.turns) % shape.sides;
          mesh.layer += added_layers + level;
          mesh.row = across * mesh.row + across - 1 - cell.row();
          mesh.column = across * mesh.column + cell.column();
          mesh.centre = mesh.centre + shape.pitch / across * cell.centre();
          mesh.z += shape.height * ((level + 0.5) / levels - 0.5);
        }
      }
    }
    added_layers += levels - 1;
  }
}

void Cutting::link_parts() {
  const model::MeshShape& shape = whole_.types.front().shape;
  const int across = parts_.across();
  for (std::size_t index = 0; index < origins_.size(); ++index) {
    const Origin& origin = origins_[index];
    for (int face = 0; face < shape.faces(); ++face) {
      Link& link = cut_.meshes[index].links[face];
      if (!is_outer_face(origin, face)) {
        link = {Link::Kind::neighbour, origin.mesh};
      }
      if (!link.passes()) {
        continue;
      }
      // One step, which wraps round into the next whole mesh.
      const GridCell cell{origin.cell, across};
      const bool is_side = face < shape.sides;
      const model::Site step = is_side ? model::step_across(shape.sides, face) : model::Site();
      const int column = (cell.column() + step.i + across) % across;
      const int row = (cell.row() + step.j + across) % across;
      int level = origin.level;
      if (!is_side) {
        const bool rises = face == shape.top();
        const int nearest = rises ? 0 : levels_of(link.mesh) - 1;
        level = is_outer_face(origin, face) ? nearest : level + (rises ? 1 : -1);
      }
      const Run run = runs_[link.mesh];
      link.mesh = run.first + level * run.stride + row * across + column;
    }
  }
}

const Part& Cutting::part_of(const Origin& origin) const {
  const Mesh& mesh = whole_.meshes[origin.mesh];
  const int cell = parts_.across() == 1
                       ? 0
                       : GridCell{origin.cell, parts_.across()}.image({(4 - mesh.turns) % 4});
  return parts_.at(mesh.type, origin.level, cell);
}

bool Cutting::is_outer_face(const Origin& origin, int face) const {
  const model::MeshShape& shape = whole_.types.front().shape;
  if (face >= shape.sides) {
    return origin.level == (face == shape.top() ? levels_of(origin.mesh) - 1 : 0);
  }
  const GridCell cell{origin.cell, parts_.across()};
  return dot(shape.normal(face), cell.centre()) + 1 > cell.count / 2.0;
}

std::vector<double> Cutting::summed(const std::vector<double>& values) const {
  const std::size_t width = values.size() / origins_.size();
  std::vector<double> sums(width * whole_.meshes.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    sums[origins_[index / width].mesh * width + index % width] += values[index];
  }
  return sums;
}

std::vector<double> Cutting::summed_pins(const std::vector<double>& values,
                                         std::size_t width) const {
  if (values.empty()) {
    return {};
  }
  const std::vector<std::size_t> firsts = first_pins(whole_);
  std::vector<double> sums(firsts.back() * width);
  const double* next = values.data();
  for (const Origin& origin : origins_) {
    for (const int pin : part_of(origin).whole_pins) {
      for (std::size_t column = 0; column < width; ++column) {
        sums[(firsts[origin.mesh] + pin) * width + column] += *next++;
      }
    }
  }
  return sums;
}

std::vector<double> Cutting::summed_slices(const std::vector<double>& values) const {
  const std::vector<std::size_t> firsts = first_slices(whole_);
  std::vector<double> sums(firsts.back());
  const double* next = values.data();
  for (const Origin& origin : origins_) {
    const Part& part = part_of(origin);
    const model::Slicing whole = whole_.types[whole_.meshes[origin.mesh].type].slicing();
    const int slices = cut_.types[part.type].slicing().slices;
    for (int slice = 0; slice < slices; ++slice) {
      const std::size_t whole_slice =
          (origin.level * slices + slice) * whole.slices / (levels_of(origin.mesh) * slices);
      for (const int pin : part.whole_pins) {
        sums[firsts[origin.mesh] + whole_slice * whole.pins + pin] += *next++;
      }
    }
  }
  return sums;
}

std::vector<double> Cutting::summed_outside(const std::vector<double>& values) const {
  const int faces = whole_.types.front().shape.faces();
  const std::size_t per_face = values.size() / (origins_.size() * faces);
  std::vector<double> outside = values;
  for (std::size_t index = 0; index < origins_.size(); ++index) {
    for (int face = 0; face < faces; ++face) {
      if (!is_outer_face(origins_[index], face)) {
        std::fill_n(outside.data() + (index * faces + face) * per_face, per_face, 0);
      }
    }
  }
  return summed(outside);
}

results::Rates Cutting::joined(const results::Rates& cut) const {
  const std::size_t groups = whole_.groups;
  results::Rates rates{.balance = cut.balance,
                       .production = summed(cut.production),
                       .absorption = summed(cut.absorption),
                       .flux = summed(cut.flux),
                       .incoming = summed_outside(cut.incoming),
                       .outgoing = summed_outside(cut.outgoing),
                       .fissions = summed_slices(cut.fissions),
                       .pin_absorption = summed_pins(cut.pin_absorption),
                       .pin_production = summed_pins(cut.pin_production),
                       .pin_track_length = summed_pins(cut.pin_track_length, groups)};
  for (std::size_t index = 0; index < rates.flux.size(); ++index) {
    rates.flux[index] /=
        levels_of(static_cast<int>(index / groups)) * parts_.across() * parts_.across();
  }
  return rates;
}

/// The parts share their responses and so their errors, which therefore add linearly.
std::vector<double> Cutting::joined_errors(const std::vector<double>& errors,
                                           const std::vector<double>& fissions) const {
  return quotients(summed_slices(products(errors, fissions)), summed_slices(fissions));
}

results::PowerNoise Cutting::joined(const results::PowerNoise& noise,
                                    const results::Rates& cut) const {
  const std::vector<double> pins = sums_by_pin(cut_, cut.fissions);
  const std::vector<double> meshes = sums_by_mesh(cut_, pins);
  return {.pins = quotients(summed_pins(products(pins, noise.pins)), summed_pins(pins)),
          .meshes = quotients(summed(products(meshes, noise.meshes)), summed(meshes))};
}

/// Each is a mean over the neutrons that enter, and the mean over all of those is 1.
std::vector<double> Cutting::joined_importance(const std::vector<double>& importance,
                                               const results::Rates& cut) const {
  std::vector<double> weights = cut.incoming;
  // A face that no neutron enters still has an importance.
  std::ranges::replace_if(weights, [](double current) { return current <= 0; }, 1e-100);
  const std::vector<double> currents = summed_outside(weights);
  std::vector<double> worth = summed_outside(products(weights, importance));
  const double mean =
      std::reduce(worth.begin(), worth.end()) / std::reduce(currents.begin(), currents.end());
  for (double& value : worth) {
    value /= mean;
  }
  return quotients(worth, currents);
}

}  // namespace cometune::meshing
