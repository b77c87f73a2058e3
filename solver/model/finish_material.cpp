#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cometune/solver/model/materials.hpp"
#include "cometune/tuning/profiles/digest.hpp"

namespace cometune::model {
namespace {

/// Of the total. Tables printed to five figures balance better than this.
constexpr double balance_tolerance = 2e-4;

bool all_zero(const std::vector<double>& values) {
  return std::ranges::all_of(values, [](double value) { return value == 0; });
}

/// Sums of a square matrix by row, or by column.
std::vector<double> sums(const std::vector<double>& matrix, int groups, bool by_row) {
  std::vector<double> result(groups);
  for (std::size_t index = 0; index < matrix.size(); ++index) {
    result[by_row ? index / groups : index % groups] += matrix[index];
  }
  return result;
}

/// By group, the part of the total that absorption and scattering do not account for.
std::vector<double> imbalance(const Material& material, const std::vector<double>& scattering) {
  std::vector<double> parts(material.groups());
  for (int group = 0; group < material.groups(); ++group) {
    const double left = material.total[group] - scattering[group];
    const double excess =
        material.absorption.empty() ? std::min(left, 0.0) : left - material.absorption[group];
    const double scale = std::max(material.total[group], material.total[group] - excess);
    parts[group] = scale > 0 ? std::fabs(excess) / scale : 0;
  }
  return parts;
}

std::optional<std::string> balance_warning(const Material& material,
                                           const std::vector<double>& collisions) {
  const std::vector<double> out_of = sums(collisions, material.groups(), true);
  const std::vector<double> into = sums(collisions, material.groups(), false);
  const std::vector<double> parts = imbalance(material, out_of);
  const int worst = static_cast<int>(std::ranges::max_element(parts) - parts.begin());
  const bool balanced = parts[worst] <= balance_tolerance;
  const bool columns_balance = std::ranges::max(imbalance(material, into)) <= balance_tolerance;
  // Real neutrons slow down, so the fastest group gives more than it gets.
  const bool speeds_up = into[0] > out_of[0];
  if (material.absorption.empty() ? speeds_up : !balanced && (columns_balance || speeds_up)) {
    return fmt::format(
        "the scatter matrix of material {} looks transposed (see group {}); write "
        "scatter[from][to], a row for each source group, fastest first",
        quote(material.name), balanced ? 1 : worst + 1);
  }
  if (balanced) {
    return std::nullopt;
  }
  return fmt::format(
      "material {} is out of balance in group {} by {:.3g}%: the total is {:.6g}, but absorption "
      "and scattering make {:.6g}; check the data (transport uses the total and the scattering)",
      quote(material.name), worst + 1, 100 * parts[worst], material.total[worst],
      out_of[worst] + (material.absorption.empty() ? 0 : material.absorption[worst]));
}

void finish_fission(NamedMaterial& named, std::optional<bool> fuel, const Entry& source) {
  Material& material = named.material;
  const std::string name = quote(material.name);
  material.fuel = fuel.value_or(material.fissions());
  if (!material.fissions()) {
    if (material.fuel || !all_zero(material.fission)) {
      source.fail(fmt::format("material {} has '{}' but no 'nu_fission' above 0; add it", name,
                              material.fuel ? "fuel: true" : "fission"));
    }
    material.nu_fission = material.fission = material.chi = std::vector<double>(material.groups());
    return;
  }
  if (all_zero(material.fission)) {
    material.fission = material.nu_fission;
  }
  const double sum = std::accumulate(material.chi.begin(), material.chi.end(), 0.0);
  if (sum <= 0) {
    source.fail(fmt::format("material {} fissions but has no 'chi' above 0; add it", name));
  }
  if (std::fabs(sum - 1) > 0.01) {
    named.warnings.push_back(source.located(fmt::format(
        "chi of material {} sums to {:.6g} and is scaled to 1; check the data", name, sum)));
  }
  for (double& share : material.chi) {
    share /= sum;
  }
}

}  // namespace

NamedMaterial finish_material(Material material, const std::vector<double>& collisions,
                              std::optional<bool> fuel, const Entry& source) {
  NamedMaterial named{.material = std::move(material)};
  Material& data = named.material;
  finish_fission(named, fuel, source);
  const std::vector<double> scattering = sums(collisions, data.groups(), true);
  for (int group = 0; group < data.groups(); ++group) {
    if (data.total[group] == 0 && (scattering[group] > 0 || data.nu_fission[group] > 0)) {
      source.fail(fmt::format(
          "material {} scatters or fissions in group {}, where its total is 0; correct the total",
          quote(data.name), group + 1));
    }
  }
  if (const auto warning = balance_warning(data, collisions)) {
    named.warnings.push_back(source.located(*warning));
  }
  for (auto group = data.absorption.size(); group < data.total.size(); ++group) {
    data.absorption.push_back(data.total[group] - scattering[group]);
  }
  while (data.scatter.size() > 1 && all_zero(data.scatter.back())) {
    data.scatter.pop_back();
  }
  profiles::Digest digest;
  digest.add(data.fuel).add(data.total).add(data.absorption).add(data.fission);
  named.digest = digest.add(data.nu_fission).add(data.chi).add(data.scatter).hex();
  return named;
}

}  // namespace cometune::model
