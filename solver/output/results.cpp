#include "cometune/solver/output/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "cometune/tuning/profiles/staged_file.hpp"

namespace cometune::output {

Results results_of(const model::Problem& problem, const core::Solution& solution, Origin origin) {
  return {.problem = problem,
          .k = solution.k,
          .k_sigma = solution.k_sigma,
          .converged = solution.converged(),
          .rates = solution.rates,
          .powers = powers_of(problem, solution.rates.fissions),
          .origin = std::move(origin),
          .solution = &solution};
}

Results results_of(const model::Problem& problem, const reference::Estimate& estimate,
                   Origin origin) {
  Powers powers = powers_of(problem, estimate.rates.fissions);
  for (std::size_t pin = 0; pin < powers.pins.size(); ++pin) {
    powers.pin_sigmas.push_back(std::fabs(powers.pins[pin].power) * estimate.pin_noise[pin]);
  }
  for (std::size_t mesh = 0; mesh < powers.meshes.size(); ++mesh) {
    powers.mesh_sigmas.push_back(std::fabs(powers.meshes[mesh]) * estimate.mesh_noise[mesh]);
  }
  return {.problem = problem,
          .k = estimate.k,
          .k_sigma = estimate.k_sigma,
          .converged = estimate.settled,
          .rates = estimate.rates,
          .powers = std::move(powers),
          .origin = std::move(origin),
          .estimate = &estimate};
}

std::string headline(const Results& results) {
  std::string text = fmt::format("{}\n  k = {:.6f} ± {:.6f}{}\n", results.problem.title, results.k,
                                 results.k_sigma, results.converged ? "" : "  NOT CONVERGED");
  if (const auto& known = results.problem.reference) {
    text += fmt::format("  reference {}, difference {:+.1f} pcm ({})\n", known->k,
                        1e5 * (results.k - known->k), known->source);
  }
  const core::Balance& balance = results.rates.balance;
  text +=
      fmt::format("  per fission neutron: production {:.6f}, absorption {:.6f}, leakage {:.6f}\n",
                  balance.production, balance.absorption, balance.leakage);
  if (!results.powers.pins.empty()) {
    const auto peak = std::ranges::max_element(results.powers.pins, {}, &PinPower::power);
    text += fmt::format("  highest pin power {:.4f}, at x = {}, y = {}, z = {} cm\n", peak->power,
                        peak->x, peak->y, peak->z);
  }
  return text;
}

void write_results(const std::filesystem::path& folder, const Results& results) {
  profiles::StagedFile everything(folder / "results.h5");
  profiles::StagedFile pins(folder / "pin_powers.csv");
  profiles::StagedFile summary(folder / "summary.json");
  write_results_h5(everything.path(), results);
  pins.write(pin_powers_csv(results.powers));
  summary.write(summary_json(results));

  everything.commit();
  pins.commit();
  summary.commit();
}

}  // namespace cometune::output
