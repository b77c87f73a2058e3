#include "cometune/solver/output/results.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "cometune/solver/output/peaking.hpp"

namespace cometune::output {
namespace {

void add_sigmas(Powers& powers, const std::vector<double>& pin_noise,
                const std::vector<double>& mesh_noise) {
  for (std::size_t pin = 0; pin < powers.pins.size(); ++pin) {
    powers.pin_sigmas.push_back(std::fabs(powers.pins[pin].power) * pin_noise[pin]);
  }
  for (std::size_t mesh = 0; mesh < powers.meshes.size(); ++mesh) {
    powers.mesh_sigmas.push_back(std::fabs(powers.meshes[mesh]) * mesh_noise[mesh]);
  }
}

}  // namespace

double Rating::neutrons_per_second(const core::Rates& rates) const {
  constexpr double joules_per_mev = 1.602176634e-13;
  const double fissions = std::reduce(rates.fissions.begin(), rates.fissions.end());
  return watts / (mev_per_fission * joules_per_mev * fissions);
}

Results results_of(const model::Problem& problem, const core::Solution& solution, Origin origin) {
  Powers powers = powers_of(problem, solution.rates.fissions);
  if (solution.noise) {
    add_sigmas(powers, solution.noise->pins, solution.noise->meshes);
  }
  return {.problem = problem,
          .k = solution.k,
          .k_sigma = solution.k_sigma,
          .converged = solution.converged(),
          .rates = solution.rates,
          .powers = std::move(powers),
          .origin = std::move(origin),
          .solution = &solution};
}

Results results_of(const model::Problem& problem, const reference::Estimate& estimate,
                   Origin origin) {
  Powers powers = powers_of(problem, estimate.rates.fissions);
  add_sigmas(powers, estimate.pin_noise, estimate.mesh_noise);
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
    const Peaking peaking = peaking_of(results.problem, results.powers);
    text += fmt::format(
        "  peaking: axial {:.4f}; over the whole height, assembly {:.4f} and pin {:.4f}\n",
        peaking.axial, peaking.assembly, peaking.pin_column);
  }
  return text;
}

}  // namespace cometune::output
