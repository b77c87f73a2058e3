#include "cometune/solver/results/results.hpp"

#include <fmt/core.h>

#include <numeric>

#include "cometune/solver/model/power_rule.hpp"
#include "cometune/solver/results/peaking.hpp"

namespace cometune::results {

std::optional<double> Rating::neutrons_per_second(const model::Problem& problem,
                                                  const Rates& rates) const {
  if (model::fuel_without_fission(problem.types) != nullptr) {
    return std::nullopt;
  }
  constexpr double joules_per_mev = 1.602176634e-13;
  const double fissions = std::reduce(rates.fissions.begin(), rates.fissions.end());
  return watts / (mev_per_fission * joules_per_mev * fissions);
}

std::string headline(const Results& results) {
  std::string text = fmt::format("{}\n  k = {:.6f} ± {:.6f}{}\n", results.problem.title, results.k,
                                 results.k_sigma, results.converged ? "" : "  NOT CONVERGED");
  if (const auto& known = results.problem.reference) {
    text += fmt::format("  reference {}, difference {:+.1f} pcm ({})\n", known->k,
                        1e5 * (results.k - known->k), known->source);
  }
  const Balance& balance = results.rates.balance;
  text +=
      fmt::format("  per fission neutron: production {:.6f}, absorption {:.6f}, leakage {:.6f}\n",
                  balance.production, balance.absorption, balance.leakage);
  if (!results.powers.pins.empty()) {
    const PinPower& peak = results.powers.highest;
    const std::string sigma = peak.sigma > 0 ? fmt::format(" ± {:.4f}", peak.sigma) : "";
    text += fmt::format("  highest pin power {:.4f}{}, at x = {}, y = {}, z = {} cm\n", peak.power,
                        sigma, peak.x, peak.y, peak.z);
    const Peaking peaking = peaking_of(results.problem, results.powers);
    text += fmt::format(
        "  peaking: axial {:.4f}; over the whole height, assembly {:.4f} and pin {:.4f}\n",
        peaking.axial, peaking.assembly, peaking.pin_column);
  }
  for (const std::string& warning : results.warnings) {
    text += fmt::format("  warning: {}\n", warning);
  }
  return text;
}

}  // namespace cometune::results
