#include "cometune/solver/core/two_level.hpp"

#include <cmath>

#include "cometune/solver/core/anderson.hpp"

namespace cometune::core {
namespace {

/// Steps without halving the error after which the method gives up.
constexpr int patience = 25;

}  // namespace

Runs low_order_runs(const response::Basis& basis, std::int64_t size) {
  const int low_functions = basis.low_order().functions();
  return {size / basis.functions(), low_functions, basis.functions(), low_functions};
}

Runs reversed(Runs runs) {
  return {runs.count, runs.width, runs.to_stride, runs.from_stride};
}

void solve_by_two_levels(Vectors& vectors, TabulatedOperator& sweep, LowOrderProblem& low,
                         Runs low_runs, KLimits limits, const Criteria& criteria, Mode& mode) {
  const Span currents = mode.currents;
  const Vector step = vectors.zeros(currents.size);
  const Vector low_part = vectors.zeros(low.forward().size);
  Anderson anderson(vectors);

  vectors.copy_runs(currents, low_part, low_runs);
  vectors.scale(currents, 1 / vectors.dot(low.adjoint(), low_part));
  double log_k = std::log(mode.k);
  double milestone = Distance::unknown;
  int steps_since_milestone = 0;

  for (std::int64_t applications = 1;; ++applications) {
    mode.k = limits.clamp(std::exp(log_k));
    const bool at_limit = mode.k != std::exp(log_k);
    log_k = std::log(mode.k);

    sweep.set_k(mode.k);
    vectors.copy(currents, step);
    sweep.apply(currents, step, kernels::Direction::forward, {.alpha = 1, .beta = -1});
    const std::vector<double> dots = vectors.dots({currents, step}, currents);
    const double length = std::sqrt(dots[0]);
    const double residual = vectors.norm(step) / length;
    mode.history.push_back({mode.k, 1 + dots[1] / dots[0], 1, {residual}});

    vectors.copy_runs(step, low_part, low_runs);
    const double log_k_step = low.correct(low_part);
    vectors.copy_runs(low_part, step, reversed(low_runs));
    mode.distance = {.residual = residual,
                     .k_change = std::fabs(log_k_step),
                     .currents_error = vectors.norm(step) / length,
                     .k_error = std::fabs(log_k_step)};

    const double error = mode.distance.currents_error + mode.distance.k_error;
    steps_since_milestone = error < milestone / 2 ? 0 : steps_since_milestone + 1;
    milestone = steps_since_milestone == 0 ? error : milestone;
    const double next_k = std::exp(log_k + log_k_step);
    if (criteria.met_by(mode.distance)) {
      mode.ending = Ending::converged;
    } else if (!std::isfinite(error) || steps_since_milestone == patience) {
      mode.ending = Ending::stalled;
    } else if (at_limit && limits.clamp(next_k) == mode.k) {
      mode.k = std::clamp(next_k, mode.k / 2, 2 * mode.k);
      mode.ending = Ending::out_of_limits;
    } else if (applications >= criteria.most_applications) {
      mode.ending = Ending::out_of_applications;
    } else {
      anderson.advance(currents, log_k, step, log_k_step);
      continue;
    }
    return;
  }
}

}  // namespace cometune::core
