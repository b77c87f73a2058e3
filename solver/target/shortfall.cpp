#include "cometune/solver/target/shortfall.hpp"

#include <fmt/format.h>

namespace cometune::target {
namespace {

std::string why_comet_ended(const model::Problem& problem, const comet::Solution& solution,
                            const Wording& wording) {
  const auto& setting = wording.setting;
  switch (solution.ending) {
    case comet::Ending::negative:
      return "the leakage or a pin's power is negative, so the expansion is too short; raise " +
             setting("space");
    case comet::Ending::inexact:
      return fmt::format(
          "the residual is under its threshold, but the powers may be off by {:.1e}; use {}, in "
          "mixed or double precision",
          solution.error.powers_error, setting("tolerance"));
    case comet::Ending::out_of_applications:
      return fmt::format("raise {}{}", setting("max-applications"), wording.going_on);
    case comet::Ending::tied:
      return fmt::format(
          "rounding outweighs the few neutrons that parts of the core exchange, so how they share "
          "the power is unknown; {}solve each part alone",
          wording.is_single_precision ? "leave out " + setting("precision") + " single, or " : "");
    case comet::Ending::tied_by_noise:
      return "parts of the core exchange so few neutrons, and have so nearly the same k, that "
             "noise decides how they share the power; the shares are unknown, so solve each part "
             "alone";
    default:
      return "no fundamental mode was found; " + comet::remedy_for_no_mode(problem);
  }
}

std::string why_unsettled(const results::Results& of_monte_carlo, const Wording& wording) {
  return of_monte_carlo.k_bound
             ? "k lies within its bound, but the source of Monte Carlo is too slow to wait for, so "
               "the powers are unknown; `reference` waits for it"
             : "the source of Monte Carlo still drifted; run `reference` with " +
                   wording.setting("settle");
}

}  // namespace

std::string why_unconverged(const TargetedSolver& solver, const results::Results& results,
                            const Wording& wording) {
  const comet::Solution* solution = solver.solution();
  return "not converged: " + (solution != nullptr
                                  ? why_comet_ended(results.problem, *solution, wording)
                                  : why_unsettled(results, wording));
}

std::string why_target_is_missed(const results::Results& results, double target,
                                 const Wording& wording) {
  return fmt::format(
      "the bound of {:.0f} pcm misses the target of {:g} pcm, and a smaller one would cost far "
      "more; raise {}, or state higher settings",
      1e5 * results.k_bound.value_or(0), 1e5 * target, wording.setting("target-error"));
}

}  // namespace cometune::target
