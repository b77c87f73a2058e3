#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <vector>

#include "cometune/solver/comet/decomposition/subdomain.hpp"

// What all methods share: when to stop, and what they hand back.

namespace cometune::comet {

/// How far an iterate is from the answer. All are relative.
struct IterationError {
  static constexpr double unknown = std::numeric_limits<double>::infinity();

  double residual = unknown;        ///< ‖MR·J − λJ‖ / ‖λJ‖
  double k_change = unknown;        ///< the next step in k
  double currents_error = unknown;  ///< estimated; about residual / (1 − dominance ratio)
  double k_error = unknown;         ///< estimated
  double powers_error = 0;          ///< estimated, of the worst pin; 0 until it is looked at

  double worst_error() const { return std::max({currents_error, k_error, powers_error}); }
};

/// Thresholds on the residual and on the change of k.
struct Thresholds {
  double currents = 0;
  double eigenvalue = 0;
};

struct Criteria {
  double tolerance = 1e-7;               ///< on the estimated errors
  std::optional<Thresholds> thresholds;  ///< replace the tolerance
  std::int64_t most_applications = 100'000;
  Thresholds rounding{.currents = 2e-15, .eigenvalue = 1e-12};  ///< the numbers can get no nearer

  /// Whether an iteration should end: the criteria are met, or only rounding is left.
  bool ended_by(const IterationError& error) const { return met_by(error) || is_rounding(error); }

  bool is_rounding(const IterationError& error) const {
    return error.residual <= rounding.currents && error.k_change <= rounding.eigenvalue;
  }

  bool met_by(const IterationError& error) const {
    if (thresholds) {
      return error.residual <= thresholds->currents && error.k_change <= thresholds->eigenvalue;
    }
    return error.currents_error <= tolerance && error.k_error <= tolerance &&
           error.powers_error <= tolerance;
  }
};

/// Single precision cannot reach the tolerance of double, and stops on the residual instead.
inline Criteria default_criteria(kernels::Precision numbers) {
  if (numbers == kernels::Precision::float32) {
    return {.thresholds = Thresholds{.currents = 2e-6, .eigenvalue = 1e-5}};
  }
  return {};
}

/// Stops on the estimated errors, or short of them where these numbers can get no nearer.
inline Criteria criteria_for(double tolerance, kernels::Precision numbers) {
  Criteria criteria{.tolerance = tolerance};
  if (numbers == kernels::Precision::float32) {
    criteria.rounding = {.currents = 2e-7, .eigenvalue = 2e-6};
  }
  return criteria;
}

/// Tells when the error has not halved for many steps.
class StallDetector {
 public:
  bool is_stalled_at(double error) {
    constexpr int most_steps = 25;
    steps_ = error < milestone_ / 2 ? 0 : steps_ + 1;
    milestone_ = steps_ == 0 ? error : milestone_;
    return steps_ == most_steps || !std::isfinite(error);
  }

 private:
  double milestone_ = IterationError::unknown;
  int steps_ = 0;
};

/// Applications at one k, in the methods that iterate on the particle balance.
struct InnerLimits {
  int least = 1;
  int most = 250;
};

/// The k that an iteration may try.
struct KLimits {
  double lowest = 0;
  double highest = 0;

  double clamp(double k) const { return std::clamp(k, lowest, highest); }
};

/// One value of k, and the work done at it.
struct OuterIteration {
  double k = 0;
  double lambda = 0;
  std::int64_t applications = 0;
  std::vector<double> residuals;
};

/// `tied`: rounding hides how loosely coupled parts of the core share the power.
/// `tied_by_noise`: the noise of the responses does.
/// `inexact`: the thresholds are met, but the powers are known to be far off.
/// `negative`: the iteration converged, to currents that no neutrons can have.
enum class Ending {
  converged,
  out_of_applications,
  out_of_limits,
  stalled,
  tied,
  tied_by_noise,
  inexact,
  negative
};

/// A method's iterate: its start going in, and its answer coming out.
struct Mode {
  double k = 0;  ///< after `out_of_limits`, an estimate of where the answer lies
  Vector currents;
  double gap = 1;  ///< an estimate of 1 − dominance ratio
  Ending ending = Ending::stalled;
  IterationError error;
  std::vector<OuterIteration> history;
  /// Called before each outer iteration.
  std::function<void(const Mode&)> checkpoint = [](const Mode&) {};
};

}  // namespace cometune::comet
