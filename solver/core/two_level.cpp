#include "cometune/solver/core/two_level.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "cometune/solver/core/anderson.hpp"
#include "cometune/solver/core/pace.hpp"

namespace cometune::core {
namespace {

/// Fast residuals can be trusted until the error has shrunk by this much since their anchor.
constexpr double gain_per_anchor = 3e-3;

/// At an anchor there is nothing to mix with, and the worst pin is off by about this many steps.
constexpr double newton_shortfall = 4;

/// The low-order k may lie outside the limits when the full one does not, so the high orders get
/// this many steps to bring it back.
constexpr int most_steps_at_limit = 8;

void exact_residual(Vectors& vectors, TabulatedOperator& sweep, kernels::Direction direction,
                    const Mode& mode, Span residual) {
  sweep.set_k(mode.k);
  vectors.copy(mode.currents, residual);
  sweep.apply(mode.currents, residual, direction, {.alpha = 1, .beta = -1});
}

/// Turns the residual in `step` into the step, and notes the distance. Returns the step in ln k.
double take_bearings(Vectors& vectors, Corrector& corrector, Span step, Mode& mode) {
  const std::vector<double> dots = vectors.dots({mode.currents, step}, mode.currents);
  const double length = std::sqrt(dots[0]);
  const double residual = vectors.norm(step) / length;
  mode.history.push_back({mode.k, 1 + dots[1] / dots[0], 1, {residual}});
  const double log_k_step = corrector.step(step);
  mode.distance = {.residual = residual,
                   .k_change = std::fabs(log_k_step),
                   .currents_error = vectors.norm(step) / length,
                   .k_error = std::fabs(log_k_step)};
  return log_k_step;
}

/// Raises the estimated errors to the size of a step, and looks at the powers, which costs more.
void widen_errors(Vectors& vectors, Corrector& corrector, Span step, double log_k_step,
                  Mode& mode) {
  Distance& distance = mode.distance;
  distance.k_error = std::max(distance.k_error, std::fabs(log_k_step));
  distance.currents_error =
      std::max(distance.currents_error, vectors.norm(step) / vectors.norm(mode.currents));
  if (corrector.direction() == kernels::Direction::forward) {
    distance.powers_error =
        std::max(distance.powers_error, corrector.power_change(mode, step, log_k_step));
  }
}

}  // namespace

void solve_by_two_levels(Vectors& vectors, TabulatedOperator& sweep, FastResiduals* fast,
                         Corrector& corrector, KLimits limits, const Criteria& criteria,
                         Mode& mode) {
  const Vector step = vectors.zeros(mode.currents.size);
  Anderson anderson(vectors);
  Pace pace(criteria);
  corrector.normalise(mode.currents);
  double log_k = std::log(mode.k);
  bool exact = true;
  double anchor_size = 0;
  int steps_at_limit = 0;

  for (std::int64_t applications = 1;; ++applications) {
    mode.k = limits.clamp(std::exp(log_k));
    steps_at_limit = mode.k != std::exp(log_k) ? steps_at_limit + 1 : 0;
    log_k = std::log(mode.k);
    mode.checkpoint(mode);

    if (exact) {
      exact_residual(vectors, sweep, corrector.direction(), mode, step);
    } else {
      fast->evaluate(mode.currents, mode.k, step);
    }
    if (exact && fast != nullptr) {
      fast->anchor(mode.currents, mode.k, step);
      anderson.forget();
    }
    const double plain_log_k_step = take_bearings(vectors, corrector, step, mode);
    double log_k_step = plain_log_k_step;
    const double next_k = std::exp(log_k + log_k_step);
    pace.note(mode.distance);
    anchor_size = exact ? pace.size() : anchor_size;

    // A Newton step falls short of slow modes of high order, and the mixed step does not.
    anderson.accelerate(mode.currents, log_k, step, log_k_step);
    if (pace.ends_with(mode.distance)) {
      widen_errors(vectors, corrector, step, log_k_step, mode);
    }
    // Mixing can also cancel a slow tilt of the powers that the Newton step shows.
    if (pace.ends_with(mode.distance)) {
      widen_errors(vectors, corrector, anderson.plain_step(), plain_log_k_step, mode);
      mode.distance.powers_error *= exact && fast != nullptr ? newton_shortfall : 1;
    }
    const bool close_enough = pace.ends_with(mode.distance);
    mode.distance = pace.after(mode.distance);
    if (close_enough && exact) {
      vectors.combine(mode.currents, {{1, mode.currents}, {1, step}});
      mode.k = std::exp(log_k + log_k_step);
      mode.history.back().k = mode.k;
      mode.ending = Ending::converged;
    } else if (pace.is_stalled() || (pace.is_stuck() && exact)) {
      mode.ending = Ending::stalled;
    } else if (steps_at_limit >= most_steps_at_limit && limits.clamp(next_k) == mode.k) {
      mode.k = std::clamp(next_k, mode.k / 2, 2 * mode.k);
      mode.ending = Ending::out_of_limits;
    } else if (applications >= criteria.most_applications) {
      mode.ending = Ending::out_of_applications;
    } else {
      vectors.combine(mode.currents, {{1, mode.currents}, {1, step}});
      log_k += log_k_step;
      // Only an exact residual can tell rounding from a stall.
      exact = fast == nullptr || close_enough || pace.is_stuck() ||
              pace.size() < gain_per_anchor * anchor_size;
      continue;
    }
    return;
  }
}

void estimate_errors(Vectors& vectors, TabulatedOperator& sweep, Corrector& corrector, Mode& mode) {
  const Vector step = vectors.zeros(mode.currents.size);
  corrector.normalise(mode.currents);
  exact_residual(vectors, sweep, corrector.direction(), mode, step);
  const double residual = vectors.norm(step);
  const double log_k_step = corrector.step(step);
  // Only rounding magnifies a residual so much: the low-order solve has diverged.
  const double rounding = vectors.precision() == kernels::Precision::float32
                              ? std::numeric_limits<float>::epsilon()
                              : std::numeric_limits<double>::epsilon();
  if (!(rounding * vectors.norm(step) <= residual)) {
    return;
  }
  mode.distance.k_error = 0;
  mode.distance.currents_error = 0;
  mode.distance.powers_error = 0;
  widen_errors(vectors, corrector, step, log_k_step, mode);
}

}  // namespace cometune::core
