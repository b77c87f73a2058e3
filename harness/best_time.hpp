#pragma once

#include <cstdint>

#include "cometune/harness/rounds.hpp"
#include "cometune/harness/statistics.hpp"

namespace cometune::harness {

/// What a plan's rounds say of the time θ that it takes when nothing interferes.
///
/// Interference only adds time, so θ is the lower end of the rounds' distribution. Neighbouring
/// rounds meet the same interference, so the undisturbed ones are cut into ten consecutive blocks,
/// and each block counts only with its fastest. Let x₁ ≤ … ≤ x_k be the logarithms of the k = 5
/// least of those. If their density is about constant near its lower end, then given x_k the
/// others are k − 1 uniform draws between ln θ and x_k, and
///
///     P(x₁ − ln θ > u (x_k − ln θ)) = (1 − u)^(k − 1).
///
/// Setting that to α = 0.05 gives ln θ ≥ x₁ − (x_k − x₁) (α^(−1 / (k − 1)) − 1).
struct BestTime {
  double fastest = not_measured;  ///< undisturbed if any round is
  Interval bounds{0, unlimited};  ///< on θ; open where the undisturbed rounds are too few
  Interval yardstick{not_measured, not_measured};  ///< its range over those k rounds
  double median = not_measured;                    ///< of the undisturbed rounds
  double mean = not_measured;
  double upper_quartile = not_measured;
  double slowest = not_measured;
  std::vector<double> block_medians;

  /// Whether the bounds lie within 1%, which is half of the slowdown that a gate usually tolerates.
  bool is_settled() const { return bounds.high <= 1.01 * bounds.low; }
};

/// The yardstick above which a core counts as shared: a tenth more than the fifth least one seen.
double yardstick_limit(std::vector<double> yardsticks);

/// The times are those of `Rounds::total`. There must be at least one round. A round on a shared
/// core counts as disturbed.
BestTime estimate_best_time(const Rounds& rounds, std::int64_t applications_per_update);

}  // namespace cometune::harness
