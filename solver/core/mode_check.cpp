#include "cometune/solver/core/mode_check.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cometune::core {
namespace {

/// A solve fails if its powers may be further off than this, unless its tolerance allows for that.
constexpr double largest_error = 0.01;

}  // namespace

Rates ModeCheck::settle(Mode& mode, const std::function<void(const Criteria&)>& go_on) {
  const Criteria& wanted = settings_.criteria;
  const double allowed =
      wanted.thresholds ? largest_error : std::min(wanted.tolerance, largest_error);
  Rates rates;
  judge(mode, rates);
  const Criteria finest = finest_criteria();
  if (verdict_.powers_error > allowed && !finest.met_by(mode.distance)) {
    go_on(finest);
    judge(mode, rates);
  }

  Distance& distance = mode.distance;
  if (distance.powers_error == 0) {
    distance.powers_error = distance.currents_error;
  }
  // A method that rounding stops has converged, short of the tolerance.
  const bool is_short = mode.ending == Ending::converged && !wanted.met_by(distance);
  const double shortfall = is_short ? distance.powers_error : 0;
  const double error = std::max(verdict_.powers_error, shortfall);
  distance.powers_error = std::max(distance.powers_error, error);

  if (std::max(verdict_.sharing_error, shortfall) > largest_error) {
    mode.ending = Ending::tied;
  } else if (wanted.thresholds && mode.ending == Ending::converged &&
             distance.powers_error > largest_error) {
    mode.ending = Ending::inexact;
  } else if (error > allowed) {
    settings_.reporter.warn(
        fmt::format("rounding leaves the powers known only to {:.1e}; loosely coupled parts of a "
                    "core magnify it",
                    error));
  } else if (is_short && !wanted.thresholds) {
    settings_.reporter.warn(fmt::format("rounding leaves k or the currents known only to {:.1e}",
                                        distance.worst_error()));
  }
  return rates;
}

Criteria ModeCheck::finest_criteria() const {
  Criteria criteria = settings_.criteria;
  if (vectors_.precision() == kernels::Precision::float64) {
    criteria.thresholds = {.currents = 1e-13, .eigenvalue = 1e-12};
  } else {
    criteria.thresholds = default_criteria(kernels::Precision::float32).thresholds;
  }
  return criteria;
}

void ModeCheck::judge(Mode& mode, Rates& rates) {
  const double k = limits_.clamp(mode.k);
  rates = operators_.meter->measure(mode.currents, k);
  if (mode.ending != Ending::converged) {
    verdict_ = {};
    return;
  }
  verdict_ = judge_mode(vectors_, part_, *operators_.sweep, mode,
                        crossings_of(part_, responses_, rates, k));
  if (verdict_.is_higher_mode) {
    mode.ending = Ending::stalled;
  }
}

}  // namespace cometune::core
