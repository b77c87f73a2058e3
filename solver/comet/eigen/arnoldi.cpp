#include "cometune/solver/comet/eigen/arnoldi.hpp"

#include <cmath>

#include "cometune/base/error.hpp"
#include "cometune/solver/comet/eigen/error_estimate.hpp"
#include "cometune/solver/linalg/krylov_schur.hpp"

namespace cometune::comet {
namespace {

/// While k is still wrong, λ need only be known to this fraction of its distance from 1.
constexpr double inner_looseness = 0.005;

/// −d ln λ / d ln k, with the currents standing in for their adjoint: good to a factor of two.
double first_sensitivity(Vectors& vectors, TabulatedOperator& sweep, kernels::Direction direction,
                         const Mode& mode) {
  const Vector change = vectors.zeros(mode.currents.size);
  sweep.set_slope(mode.k);
  sweep.apply(mode.currents, change, direction);
  const double sensitivity =
      -vectors.dot(mode.currents, change) / vectors.dot(mode.currents, mode.currents);
  if (!(std::fabs(sensitivity) > 0)) {
    throw Failure("the currents between meshes do not depend on k: no neutron returns to the fuel");
  }
  return std::fabs(sensitivity);
}

}  // namespace

void solve_by_arnoldi(Vectors& vectors, TabulatedOperator& sweep, kernels::Direction direction,
                      KLimits limits, const Criteria& criteria, Mode& mode) {
  const std::int64_t last_application = sweep.applications() + criteria.most_applications;
  linalg::KrylovSchur krylov(vectors, sweep.linear_operator(direction), mode.gap);
  mode.k = limits.clamp(mode.k);
  double sensitivity = first_sensitivity(vectors, sweep, direction, mode);
  std::optional<linalg::RitzValue> previous;

  while (true) {
    mode.checkpoint(mode);
    OuterIteration outer{.k = mode.k};
    const auto enough = [&](const linalg::RitzValue& ritz) {
      outer.residuals.push_back(ritz.residual);
      // Half of the tolerance on k is left for the outer iteration.
      const IterationError at_best = error_of_ritz_value(
          {.lambda = 1, .residual = 2 * ritz.residual, .gap = ritz.gap}, sensitivity);
      return criteria.ended_by(at_best) ||
             ritz.residual <= inner_looseness * std::fabs(std::log(ritz.lambda));
    };
    const std::int64_t before = sweep.applications();
    sweep.set_k(mode.k);
    const linalg::RitzValue ritz = krylov.run(mode.currents, {enough, last_application - before});
    outer.lambda = ritz.lambda;
    outer.applications = sweep.applications() - before;
    outer.residuals.resize(std::max<std::size_t>(outer.residuals.size(), 1));
    outer.residuals.back() = ritz.residual;

    if (previous) {
      const double rise = std::log(ritz.lambda / previous->lambda);
      const double secant = -rise / std::log(mode.k / mode.history.back().k);
      if (std::fabs(rise) > 20 * (ritz.residual + previous->residual) + 1e-13 && secant > 0) {
        sensitivity = secant;
      }
    }
    previous = ritz;
    mode.gap = ritz.gap > 0 ? ritz.gap : mode.gap;
    mode.history.push_back(outer);
    mode.error = error_of_ritz_value(ritz, sensitivity);

    if (criteria.ended_by(mode.error)) {
      mode.ending = Ending::converged;
      return;
    }
    if (sweep.applications() >= last_application) {
      mode.ending = Ending::out_of_applications;
      return;
    }
    if (!(ritz.lambda > 0)) {
      mode.ending = Ending::stalled;
      return;
    }
    const double next_k = mode.k * std::clamp(std::pow(ritz.lambda, 1 / sensitivity), 0.5, 2.0);
    if (limits.clamp(next_k) == mode.k && next_k != mode.k) {
      mode.k = next_k;
      mode.ending = Ending::out_of_limits;
      return;
    }
    mode.k = limits.clamp(next_k);
  }
}

}  // namespace cometune::comet
