#include "cometune/solver/model/power_rule.hpp"

#include <algorithm>

namespace cometune::model {
namespace {

/// Of the strongest fuel in the same group. In fast groups even thorium has a tenth.
constexpr double trace_share = 1e-3;
/// Few-group data may give the fuel no fast fission at all. It then counts as having this share of
/// its strongest group's.
constexpr double least_group_share = 1e-2;

template <class Test>
const Material* find_fuel(std::span<const MeshType> types, Test test) {
  for (const MeshType& type : types) {
    for (const Material& material : type.materials) {
      if (material.fuel && test(material)) {
        return &material;
      }
    }
  }
  return nullptr;
}

std::vector<double> least_fuel_in(std::span<const MeshType> types) {
  std::vector<double> least(types.front().groups());
  for (const MeshType& type : types) {
    for (const Material& material : type.materials) {
      for (int group = 0; group < material.groups() && material.fuel; ++group) {
        least[group] = std::max(least[group], trace_share * material.nu_fission[group]);
      }
    }
  }
  const double floor = least_group_share * std::ranges::max(least);
  for (double& value : least) {
    value = std::max(value, floor);
  }
  return least;
}

}  // namespace

bool PowerRule::is_trace(const Material& material) const {
  return std::ranges::equal(material.nu_fission, least_fuel, std::ranges::less_equal());
}

bool PowerRule::learn_from(std::span<const MeshType> types) {
  if (least_fuel.empty()) {
    least_fuel = least_fuel_in(types);
    if (find_fuel(types, [this](const Material& fuel) { return is_trace(fuel); }) != nullptr) {
      return true;
    }
  }
  const auto has_fission = [](const Material& fuel) { return fuel.fission != fuel.nu_fission; };
  const bool is_mixed =
      fuel_without_fission(types) != nullptr && find_fuel(types, has_fission) != nullptr;
  follows_nu_fission = follows_nu_fission || is_mixed;
  return is_mixed;
}

const Material* fuel_without_fission(std::span<const MeshType> types) {
  return find_fuel(types, [](const Material& fuel) { return fuel.fission == fuel.nu_fission; });
}

}  // namespace cometune::model
