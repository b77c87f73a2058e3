#include "cometune/solver/transport/physics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "cometune/solver/transport/discrete_angles.hpp"
#include "cometune/solver/transport/legendre.hpp"

namespace cometune::transport {
namespace {

/// Far enough to leave any mesh, near enough to square.
constexpr double endless_path = 1e30;

/// ∫ |Σ (2l+1)/2 · moments[l] · P_l(μ)| dμ, which is moments[0] for a kernel that stays positive.
double absolute_integral(const std::vector<double>& moments) {
  // ∫ (2l+1) P_l = P_(l+1) − P_(l−1) is exact on each interval; only those with a root err, by
  // 1e-8.
  constexpr int intervals = 1 << 14;
  const int order = static_cast<int>(moments.size()) - 1;
  const auto antiderivative = [&](double cosine) {
    double sum = 0;
    for_each_legendre(order + 1, cosine, [&](int degree, double value) {
      const double below = degree > 0 ? moments[degree - 1] : 0;
      const double above = degree < order ? moments[degree + 1] : 0;
      sum += (below - above) * value / 2;
    });
    return sum;
  };
  double integral = 0;
  double previous = antiderivative(-1);
  for (int interval = 1; interval <= intervals; ++interval) {
    const double next = antiderivative(2.0 * interval / intervals - 1);
    integral += std::fabs(next - previous);
    previous = next;
  }
  return integral;
}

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
  for (const model::Material& material : materials) {
    for (int group = 0; group < groups_; ++group) {
      add_interaction(material, group, fission_scale);
    }
  }
}

void Physics::add_interaction(const model::Material& material, int group, double fission_scale) {
  Interaction& interaction = interactions_.emplace_back();
  const double total = material.total[group];
  if (total == 0) {
    return;
  }

  std::vector<Outcome> outcomes;
  std::vector<double> sizes;
  for (int to = 0; to < groups_; ++to) {
    std::vector<double> moments(legendre_order_ + 1);
    double peak = 0;
    for (int degree = 0; degree < material.scatter.size(); ++degree) {
      moments[degree] = material.scatter[degree][group * groups_ + to];
      peak += (2 * degree + 1) * std::fabs(moments[degree]);
    }
    if (peak > std::fabs(moments[0])) {
      add_kernel(moments, peak, to, outcomes, sizes);
    } else if (peak > 0) {
      outcomes.push_back({.group = to, .sign = moments[0] < 0 ? -1.0F : 1.0F});
      sizes.push_back(peak);
    }

    const double born = fission_scale * material.nu_fission[group] * material.chi[to];
    if (born > 0) {
      outcomes.push_back({.group = to, .fission = true});
      sizes.push_back(born);
    }
  }

  const double path = tentative_paths_[group];
  const auto scattering = std::span(material.scatter[0]).subspan(group * groups_, groups_);
  interaction = {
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
}

void Physics::add_kernel(const std::vector<double>& moments, double peak, int to,
                         std::vector<Outcome>& outcomes, std::vector<double>& sizes) {
  const double size = absolute_integral(moments);
  if (size > moments[0] * (1 + 1e-9)) {
    const std::vector<DiscreteAngle> angles = discrete_angles(moments);
    for (const DiscreteAngle& angle : angles) {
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
