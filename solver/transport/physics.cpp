#include "cometune/solver/transport/physics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "cometune/solver/model/materials/discrete_angles.hpp"

namespace cometune::transport {
namespace {

/// Far enough to leave any mesh, near enough to square.
constexpr double endless_path = 1e30;

/// Walker's alias table for outcomes of the given relative sizes.
std::vector<AliasSlot> alias_table(const std::vector<Outcome>& outcomes,
                                   const std::vector<double>& sizes) {
  const double mean = std::reduce(sizes.begin(), sizes.end()) / static_cast<double>(sizes.size());
  std::vector<AliasSlot> slots;
  std::vector<int> short_slots;
  std::vector<int> long_slots;
  for (int index = 0; index < outcomes.size(); ++index) {
    slots.push_back({sizes[index] / mean, {outcomes[index], outcomes[index]}});
    (sizes[index] < mean ? short_slots : long_slots).push_back(index);
  }
  while (!short_slots.empty() && !long_slots.empty()) {
    AliasSlot& taker = slots[short_slots.back()];
    short_slots.pop_back();
    const int giver = long_slots.back();
    taker.outcomes[1] = outcomes[giver];
    slots[giver].threshold -= 1 - taker.threshold;
    if (slots[giver].threshold < 1) {
      long_slots.pop_back();
      short_slots.push_back(giver);
    }
  }
  return slots;
}

}  // namespace

Physics::Physics(const std::vector<model::Material>& materials, double fission_scale)
    : groups_(materials.front().groups()) {
  for (int group = 0; group < groups_; ++group) {
    double majorant = 0;
    for (const model::Material& material : materials) {
      majorant = std::max(majorant, material.total[group]);
    }
    tentative_paths_.push_back(majorant > 0 ? 1 / majorant : endless_path);
  }
  for (const model::Material& material : materials) {
    legendre_order_ = std::max(legendre_order_, static_cast<int>(material.scatter.size()) - 1);
  }
  interactions_.resize(materials.size() * groups_);
  for (int index = 0; index < materials.size() * groups_; ++index) {
    const model::Material& material = materials[index / groups_];
    const int group = index % groups_;
    const Interaction by_angles =
        make_interaction(material, group, fission_scale, Negative::angles);
    interactions_[index] = by_angles;
    if (material.signed_series && by_angles.slots > 0) {
      Interaction series = make_interaction(material, group, fission_scale, Negative::series);
      series.by_angles = static_cast<int>(interactions_.size());
      series.growth = static_cast<float>(series.weight_factor / by_angles.weight_factor);
      interactions_[index] = series;
      interactions_.push_back(by_angles);
    }
  }
}

Interaction Physics::make_interaction(const model::Material& material, int group,
                                      double fission_scale, Negative negative) {
  const double total = material.total[group];
  if (total == 0) {
    return {};
  }

  std::vector<Outcome> outcomes;
  std::vector<double> sizes;
  for (int to = 0; to < groups_; ++to) {
    std::vector<double> moments = material.moments(group, to);
    moments.resize(legendre_order_ + 1);
    double peak = 0;
    for (int degree = 0; degree < moments.size(); ++degree) {
      peak += (2 * degree + 1) * std::fabs(moments[degree]);
    }
    if (peak > std::fabs(moments[0])) {
      add_kernel(moments, peak, to, negative, outcomes, sizes);
    } else if (peak > 0) {
      outcomes.push_back({.group = to, .sign = moments[0] < 0 ? -1.0F : 1.0F});
      sizes.push_back(peak);
    }

    const double born = fission_scale * material.nu_fission[group] * material.spectrum(group)[to];
    if (born > 0) {
      outcomes.push_back({.group = to, .fission = true});
      sizes.push_back(born);
    }
  }

  const double path = tentative_paths_[group];
  const auto scattering = std::span(material.scatter[0]).subspan(group * groups_, groups_);
  const Interaction interaction{
      .collision_probability = total * path,
      .fission_rate = material.fission[group] * path,
      .production_rate = material.nu_fission[group] * path,
      .absorption_rate = (total - std::reduce(scattering.begin(), scattering.end())) * path,
      .weight_factor = std::reduce(sizes.begin(), sizes.end()) / total,
      .first_slot = static_cast<int>(slots_.size()),
      .slots = static_cast<int>(outcomes.size())};
  if (!outcomes.empty()) {
    const std::vector<AliasSlot> table = alias_table(outcomes, sizes);
    slots_.insert(slots_.end(), table.begin(), table.end());
  }
  return interaction;
}

void Physics::add_kernel(const std::vector<double>& moments, double peak, int to, Negative negative,
                         std::vector<Outcome>& outcomes, std::vector<double>& sizes) {
  const double size =
      model::may_go_negative(moments) ? model::absolute_integral(moments) : moments[0];
  if (negative == Negative::angles && size > moments[0] * (1 + 1e-9)) {
    const std::vector<model::DiscreteAngle> angles = model::discrete_angles(moments);
    for (const model::DiscreteAngle& angle : angles) {
      outcomes.push_back(
          {.group = to, .discrete = true, .kernel = static_cast<int>(kernels_.size())});
      sizes.push_back(angle.share * moments[0]);
      kernels_.push_back(angle.cosine);
    }
    if (!angles.empty()) {
      return;
    }
  }
  outcomes.push_back({.group = to, .kernel = static_cast<int>(kernels_.size())});
  sizes.push_back(size);
  for (int degree = 0; degree <= legendre_order_; ++degree) {
    kernels_.push_back((2 * degree + 1) * moments[degree] / peak);
  }
}

}  // namespace cometune::transport
