#include "cometune/solver/comet/eigen/power.hpp"

#include <cmath>

#include "cometune/solver/comet/eigen/error_estimate.hpp"
#include "cometune/solver/linalg/chebyshev.hpp"

namespace cometune::comet {
namespace {

/// The balance of currents with a larger error than this can point far from the answer.
constexpr double roughly_settled = 0.01;

}  // namespace

void solve_by_power_iteration(Vectors& vectors, TabulatedOperator& sweep, RateMeter& meter,
                              const PowerOptions& options, KLimits limits, const Criteria& criteria,
                              Mode& mode) {
  const std::int64_t last_application = sweep.applications() + criteria.most_applications;
  linalg::ChebyshevIteration inner(vectors, sweep.linear_operator(), mode.currents, mode.gap,
                                   options.chebyshev, options.inner.most - 1);
  mode.k = limits.clamp(mode.k);
  while (true) {
    mode.checkpoint(mode);
    OuterIteration& outer = mode.history.emplace_back(OuterIteration{.k = mode.k});
    sweep.set_k(mode.k);
    inner.restart();
    while (true) {
      const auto [lambda, residual] = inner.measure();
      outer.lambda = lambda;
      outer.residuals.push_back(residual);
      mode.error = error_of_residual(residual, mode.gap);
      const bool enough =
          ++outer.applications >= options.inner.least && criteria.ended_by(mode.error);
      if (enough || outer.applications >= options.inner.most ||
          sweep.applications() >= last_application) {
        break;
      }
      inner.advance();
    }

    const double next_k = meter.measure(mode.currents, mode.k).balance.k();
    note_balance(std::fabs(next_k / mode.k - 1), mode.error);
    if (criteria.ended_by(mode.error)) {
      mode.ending = Ending::converged;
    } else if (!(next_k > 0)) {
      mode.ending = Ending::stalled;
    } else if (sweep.applications() >= last_application) {
      mode.ending = Ending::out_of_applications;
    } else if (limits.clamp(next_k) == mode.k && next_k != mode.k &&
               mode.error.currents_error < roughly_settled) {
      mode.k = next_k;
      mode.ending = Ending::out_of_limits;
    } else {
      inner.advance();
      mode.k = limits.clamp(next_k);
      continue;
    }
    return;
  }
}

}  // namespace cometune::comet
