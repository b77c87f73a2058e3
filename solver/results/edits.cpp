#include "cometune/solver/results/edits.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cometune/solver/results/column.hpp"
#include "cometune/solver/results/results.hpp"

namespace cometune::results {
namespace {

bool has_axial_powers(const Results& results) {
  return results.problem.types.front().shape.three_dimensional() && !results.powers.levels.empty();
}

Json assembly_map_json(const Peaking& peaking) {
  Json rows = Json::array();
  for (const std::vector<std::optional<double>>& row : peaking.assemblies) {
    rows.push_back(Json::array());
    for (const std::optional<double>& power : row) {
      rows.back().push_back(power ? Json(*power) : Json());
    }
  }
  return rows;
}

Json rates_json(const std::vector<MaterialRates>& materials) {
  Json json = Json::object();
  for (const MaterialRates& rates : materials) {
    json[rates.name] = {{"total", rates.total},
                        {"absorption", rates.absorption},
                        {"production", rates.production},
                        {"fission", rates.fission.empty() ? Json() : Json(rates.fission)},
                        {"relative_sigma", rates.relative_sigma}};
  }
  return materials.empty() ? Json() : json;
}

void add_measured(Json& json, const std::string& name, const std::optional<Measured>& measured) {
  json[name] = measured ? Json(measured->value) : Json();
  json[name + "_sigma"] = measured ? Json(measured->sigma) : Json();
}

}  // namespace

Json edits_json(const Results& results) {
  const Powers& powers = results.powers;
  const auto with_pins = [&](double value) { return powers.pins.empty() ? Json() : Json(value); };
  Json json = {{"f_q", with_pins(powers.peaking.total)},
               {"f_delta_h", with_pins(powers.peaking.pin_column)},
               {"axial_offset", nullptr},
               {"axial_profile", nullptr},
               {"assembly_map", assembly_map_json(powers.peaking)}};
  if (has_axial_powers(results)) {
    json["axial_offset"] = axial_offset(powers.levels);
    json["axial_profile"] = {{"z", column(powers.levels, &Level::z)},
                             {"power", column(powers.levels, &Level::power)}};
  }
  json["reaction_rates"] = rates_json(results.sampled.materials);
  add_measured(json, "beta_effective", results.sampled.beta_effective);
  add_measured(json, "generation_time", results.sampled.generation_time);
  return json;
}

std::string describe_edits(const Results& results) {
  std::string text;
  if (!results.powers.pins.empty()) {
    const Peaking& peaking = results.powers.peaking;
    text = fmt::format("  peaking: F_Q {:.4f}, F_ΔH {:.4f}, assembly {:.4f}, axial {:.4f}",
                       peaking.total, peaking.pin_column, peaking.assembly, peaking.axial);
    if (has_axial_powers(results)) {
      text += fmt::format("; axial offset {:+.2f}%", 100 * axial_offset(results.powers.levels));
    }
    text += '\n';
  }
  if (const auto& beta = results.sampled.beta_effective) {
    text +=
        fmt::format("  β-effective {:.1f} pcm (σ {:.2g})\n", 1e5 * beta->value, 1e5 * beta->sigma);
  }
  if (const auto& time = results.sampled.generation_time) {
    text += fmt::format("  generation time {:.4g} s (σ {:.2g})\n", time->value, time->sigma);
  }
  return text;
}

}  // namespace cometune::results
