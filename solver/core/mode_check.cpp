#include "cometune/solver/core/mode_check.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cometune/solver/core/fundamental_mode.hpp"

namespace cometune::core {
namespace {

/// Under any criteria, a solve fails if more of the power than this may be in the wrong part.
constexpr double largest_sharing_error = 0.01;

}  // namespace

Rates ModeCheck::settle(Mode& mode, const std::function<void(const Criteria&)>& go_on) {
  const Criteria& wanted = settings_.criteria;
  const double allowed =
      wanted.thresholds ? largest_sharing_error : std::min(wanted.tolerance, largest_sharing_error);
  Rates rates;
  double error = judge(mode, rates);
  if (error > allowed && vectors_.precision() == kernels::Precision::float64) {
    go_on(finest_criteria());
    error = judge(mode, rates);
  }

  Distance& distance = mode.distance;
  if (distance.powers_error == 0) {
    distance.powers_error = distance.currents_error;
  }
  // A method that rounding stops has converged, short of the tolerance.
  if (mode.ending == Ending::converged && !wanted.met_by(distance)) {
    error = std::max(error, distance.powers_error);
  }
  distance.powers_error = std::max(distance.powers_error, error);

  if (error > largest_sharing_error) {
    mode.ending = Ending::tied;
  } else if (error > allowed) {
    settings_.reporter.warn(fmt::format(
        "rounding leaves the powers known only to {:.1e}; loosely coupled parts of a core magnify it",
        error));
  }
  return rates;
}

Criteria ModeCheck::finest_criteria() const {
  Criteria criteria = settings_.criteria;
  if (vectors_.precision() == kernels::Precision::float64) {
    criteria.thresholds = {.currents = 1e-13, .eigenvalue = 1e-12};
  }
  return criteria;
}

double ModeCheck::judge(Mode& mode, Rates& rates) {
  const double k = limits_.clamp(mode.k);
  rates = operators_.meter->measure(mode.currents, k);
  if (mode.ending != Ending::converged) {
    return 0;
  }
  const ModeVerdict verdict = judge_mode(vectors_, part_, *operators_.sweep, mode,
                                         crossings_of(part_, responses_, rates, k));
  margin_ = verdict.margin;
  if (verdict.is_higher_mode) {
    mode.ending = Ending::stalled;
  }
  return verdict.sharing_error;
}

}  // namespace cometune::core
