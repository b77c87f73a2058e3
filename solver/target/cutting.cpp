#include "cometune/solver/target/cutting.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <span>

#include "cometune/base/digest.hpp"
#include "cometune/solver/target/elementwise.hpp"

namespace cometune::target {
namespace {

using model::Link;
using model::MeshType;
using Values = std::span<const double>;

std::size_t one(const MeshType& /*type*/) {
  return 1;
}

std::size_t pins_of(const MeshType& type) {
  return type.pins.size();
}

std::size_t slices_in_a_part(const MeshType& type) {
  return type.slicing().count() / type.parts();
}

}  // namespace

Cutting::Cutting(const model::Problem& whole) : whole_(whole) {
  const std::vector<model::Mesh>& meshes = whole.meshes;
  for (auto first = meshes.begin(); first != meshes.end();) {
    const auto end = std::ranges::upper_bound(meshes, first->layer, {}, &model::Mesh::layer);
    const auto size = static_cast<int>(end - first);
    const int count = whole.types[first->type].parts();
    for (int mesh = 0; mesh < size; ++mesh) {
      parts_.push_back({static_cast<int>(cut_count_) + mesh, size, count});
    }
    cut_count_ += static_cast<std::size_t>(size) * count;
    first = end;
  }
  cut_ = cut_up();
}

const MeshType& Cutting::type_of(std::size_t mesh) const {
  return whole_.types[whole_.meshes[mesh].type];
}

model::Problem Cutting::cut_up() const {
  model::Problem cut = whole_;
  for (MeshType& type : cut.types) {
    if (const int parts = type.parts(); parts > 1) {
      type.shape.height /= parts;
      type.digest = Digest().add(type.digest).add(parts).hex();
    }
    type.may_be_cut = false;
  }
  cut.meshes.resize(cut_count_);
  int added_layers = 0;
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    const Parts parts = parts_[index];
    if (index > 0 && whole_.meshes[index].layer != whole_.meshes[index - 1].layer) {
      added_layers += parts_[index - 1].count - 1;
    }
    const model::MeshShape& shape = type_of(index).shape;
    for (int part = 0; part < parts.count; ++part) {
      model::Mesh& mesh = cut.meshes[parts[part]] = whole_.meshes[index];
      mesh.layer += added_layers + part;
      mesh.z += shape.height * ((part + 0.5) / parts.count - 0.5);
      for (int face = 0; face < shape.faces(); ++face) {
        Link& link = mesh.links[face];
        const bool is_side = face < shape.sides;
        const int next = face == shape.top() ? part + 1 : part - 1;
        if (!is_side && next >= 0 && next < parts.count) {
          link = {Link::Kind::neighbour, parts[next]};
        } else if (link.kind == Link::Kind::neighbour) {
          const Parts beyond = parts_[link.mesh];
          const int nearest = face == shape.top() ? 0 : beyond.count - 1;
          link.mesh = beyond[is_side ? part : nearest];
        }
      }
    }
  }
  return cut;
}

template <class Size, class Use>
void Cutting::for_each_part(const std::vector<double>& values, Size size, Use use) const {
  std::vector<std::size_t> starts(cut_count_ + 1);
  for (std::size_t mesh = 0; mesh < parts_.size(); ++mesh) {
    for (int part = 0; part < parts_[mesh].count; ++part) {
      starts[parts_[mesh][part] + 1] = size(type_of(mesh));
    }
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::size_t mesh = 0; mesh < parts_.size() && !values.empty(); ++mesh) {
    for (int part = 0; part < parts_[mesh].count; ++part) {
      use(mesh, part, Values(values).subspan(starts[parts_[mesh][part]], size(type_of(mesh))));
    }
  }
}

template <class Size>
std::vector<double> Cutting::summed(const std::vector<double>& values, Size size) const {
  std::vector<double> sums;
  for_each_part(values, size, [&](std::size_t /*mesh*/, int part, Values own) {
    sums.resize(sums.size() + (part == 0 ? own.size() : 0));
    const auto last = std::span(sums).last(own.size());
    std::ranges::transform(last, own, last.begin(), std::plus());
  });
  return sums;
}

std::vector<double> Cutting::summed_outside(const std::vector<double>& values) const {
  const model::MeshShape& shape = whole_.types.front().shape;
  const std::size_t size = values.size() / cut_count_;
  const std::size_t per_face = size / shape.faces();
  std::vector<double> outside = values;
  for (const Parts parts : parts_) {
    for (int part = 1; part < parts.count; ++part) {
      std::fill_n(&outside[parts[part] * size + shape.bottom() * per_face], per_face, 0);
      std::fill_n(&outside[parts[part - 1] * size + shape.top() * per_face], per_face, 0);
    }
  }
  return summed(outside, [&](const MeshType&) { return size; });
}

results::Rates Cutting::joined(const results::Rates& cut) const {
  const std::size_t groups = whole_.groups;
  results::Rates rates{.balance = cut.balance,
                       .production = summed(cut.production, one),
                       .absorption = summed(cut.absorption, one),
                       .flux = summed(cut.flux, [&](const MeshType&) { return groups; }),
                       .incoming = summed_outside(cut.incoming),
                       .outgoing = summed_outside(cut.outgoing),
                       .fissions = joined_slices(cut.fissions),
                       .pin_absorption = summed(cut.pin_absorption, pins_of),
                       .pin_production = summed(cut.pin_production, pins_of),
                       .pin_track_length = summed(cut.pin_track_length, [&](const MeshType& type) {
                         return pins_of(type) * groups;
                       })};
  for (std::size_t index = 0; index < rates.flux.size(); ++index) {
    const Parts parts = parts_[index / groups];
    rates.flux[index] /= parts.count;
  }
  return rates;
}

std::vector<double> Cutting::joined_slices(const std::vector<double>& values) const {
  std::vector<double> whole;
  whole.reserve(values.size());
  for_each_part(values, slices_in_a_part, [&](std::size_t /*mesh*/, int /*part*/, Values own) {
    whole.insert(whole.end(), own.begin(), own.end());
  });
  return whole;
}

/// The parts share their responses and so their noise, which therefore adds linearly.
results::PowerNoise Cutting::joined(const results::PowerNoise& noise,
                                    const results::Rates& cut) const {
  std::vector<double> pins;
  std::vector<double> meshes;
  const double* next = cut.fissions.data();
  for (const model::Mesh& mesh : cut_.meshes) {
    const double* first = next;
    next = cut_.types[mesh.type].slicing().append_pin_sums(first, pins);
    meshes.push_back(std::reduce(first, next));
  }
  return {.pins = quotients(summed(products(pins, noise.pins), pins_of), summed(pins, pins_of)),
          .meshes = quotients(summed(products(meshes, noise.meshes), one), summed(meshes, one))};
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

}  // namespace cometune::target
