#include "cometune/solver/core/power.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cometune::core {
namespace {

/// Iterates on (sweep / λ + shift) / (1 + shift), since a core that can be coloured like a
/// chessboard has −λ beside λ.
constexpr double shift = 0.1;

/// The degree of one Chebyshev filter, where the inner iterations allow it.
constexpr int longest_cycle = 24;

/// The balance of currents with a larger error than this can point far from the answer.
constexpr double roughly_settled = 0.01;

/// Inner iterations at one k after another. A Chebyshev filter damps the eigenvalues in an ellipse
/// through λ and amplifies those outside; the spectrum is complex, so the ellipse is made rounder
/// when that promises more, and a cycle that does harm is undone. With a circle this is plain power
/// iteration.
class InnerIteration {
 public:
  InnerIteration(Vectors& vectors, TabulatedOperator& sweep, const PowerOptions& options,
                 Mode& mode)
      : vectors_(vectors),
        sweep_(sweep),
        currents_(mode.currents),
        image_(vectors.zeros(currents_.size)),
        previous_(vectors.zeros(currents_.size)),
        cycle_start_(vectors.zeros(currents_.size)),
        gap_(mode.gap),
        roundness_(options.chebyshev ? std::min(1.0, 2 * mode.gap) : 1),
        cycle_length_(std::clamp(options.inner.most - 1, 1, longest_cycle)) {}

  /// Starts afresh, after a change of k.
  void restart() {
    step_ = 0;
    start_residual_ = Distance::unknown;
  }

  /// One application; gives λ and the residual of the currents as they are.
  std::pair<double, double> measure() {
    sweep_.apply(currents_, image_);
    const std::vector<double> dots = vectors_.dots({currents_, image_}, currents_);
    length_ = std::sqrt(dots[0]);
    lambda_ = dots[1] / dots[0];
    vectors_.combine(image_, {{1 / lambda_, image_}, {-1, currents_}});
    residual_ = vectors_.norm(image_) / length_;
    return {lambda_, residual_};
  }

  /// Moves the currents on from the last measurement.
  void advance() {
    if (step_ % cycle_length_ == 0 && !start_cycle()) {
      return;
    }
    const int degree = step_++ % cycle_length_;
    const double focus_squared = 1 - roundness_;
    weight_ = degree == 0 ? 1 : 1 / (1 - focus_squared * (degree == 1 ? 2 : weight_) / 4);
    const double scale = degree == 0 ? 1 / length_ : 1;
    vectors_.combine(previous_, {{scale * weight_, currents_},
                                 {scale * weight_ / (1 + shift), image_},
                                 {1 - weight_, previous_}});
    std::swap(currents_, previous_);
    if (degree == 0) {
      vectors_.scale(previous_, scale);
    }
  }

 private:
  /// What a cycle with this ellipse leaves of the slowest real mode.
  double promise(double roundness) const {
    const double mode = 1 - gap_ / (1 + shift);
    const double minor_axis = std::sqrt(std::max(0.0, mode * mode - 1 + roundness));
    return std::pow((mode + minor_axis) / (1 + std::sqrt(roundness)), cycle_length_);
  }

  /// False if the last cycle had to be undone.
  bool start_cycle() {
    const double rounder = std::min(1.0, 3 * roundness_);
    const bool harmed = roundness_ < 1 && residual_ > start_residual_;
    if (residual_ > promise(rounder) * start_residual_) {
      roundness_ = rounder;
    }
    if (harmed) {
      vectors_.copy(cycle_start_, currents_);
      restart();
      return false;
    }
    vectors_.copy(currents_, cycle_start_);
    start_residual_ = residual_;
    return true;
  }

  Vectors& vectors_;
  TabulatedOperator& sweep_;
  Vector& currents_;
  Vector image_;  ///< after `measure`: sweep · currents / λ − currents
  Vector previous_;
  Vector cycle_start_;
  double gap_;
  double roundness_;  ///< (minor axis / major axis)² of the ellipse
  int cycle_length_;  ///< a cycle must end, and be judged, before k changes
  int step_ = 0;
  double weight_ = 1;
  double length_ = 0;
  double lambda_ = 0;
  double residual_ = 0;
  double start_residual_ = Distance::unknown;
};

}  // namespace

void solve_by_power_iteration(Vectors& vectors, TabulatedOperator& sweep, RateMeter& meter,
                              const PowerOptions& options, KLimits limits, const Criteria& criteria,
                              Mode& mode) {
  const std::int64_t last_application = sweep.applications() + criteria.most_applications;
  InnerIteration inner(vectors, sweep, options, mode);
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
      mode.distance = {residual, 0, residual / mode.gap, 0};
      const bool enough =
          ++outer.applications >= options.inner.least && criteria.ended_by(mode.distance);
      if (enough || outer.applications >= options.inner.most ||
          sweep.applications() >= last_application) {
        break;
      }
      inner.advance();
    }

    const double next_k = meter.measure(mode.currents, mode.k).balance.k();
    mode.distance.k_change = std::fabs(next_k / mode.k - 1);
    // The balance closes about half of the distance to the answer, or more.
    mode.distance.k_error = 2 * mode.distance.k_change;
    if (criteria.ended_by(mode.distance)) {
      mode.ending = Ending::converged;
    } else if (!(next_k > 0)) {
      mode.ending = Ending::stalled;
    } else if (sweep.applications() >= last_application) {
      mode.ending = Ending::out_of_applications;
    } else if (limits.clamp(next_k) == mode.k && next_k != mode.k &&
               mode.distance.currents_error < roughly_settled) {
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

}  // namespace cometune::core
