#include "cometune/solver/comet/eigen/coarse_modes.hpp"

#include <cmath>
#include <utility>

#include "cometune/solver/linalg/anderson.hpp"

namespace cometune::comet {
namespace {

/// Enough for the spectrum and the shape within an aggregate to settle.
constexpr int settling_sweeps = 12;

/// The modes are only a start, and differ from those of full order by far more than this.
constexpr double last_step = 1e-4;

Vector settled(Vectors& vectors, TabulatedOperator& sweep, Span start,
               kernels::Direction direction) {
  // Without a shift, −λ would never fade.
  constexpr double shift = 0.25;
  Vector currents = vectors.copy_of(start);
  Vector image = vectors.zeros(start.size);
  for (int round = 0; round < settling_sweeps; ++round) {
    vectors.copy(currents, image);
    sweep.apply(currents, image, direction, {.alpha = 1 - shift, .beta = shift});
    std::swap(currents, image);
  }
  return currents;
}

/// Moves `currents` and `k` to the mode. `dual` is roughly that of the other direction.
bool converge(Vectors& vectors, TabulatedOperator& sweep, CoarseProblem& coarse, KLimits limits,
              kernels::Direction direction, Span dual, Span currents, double& k) {
  vectors.scale(currents, 1 / vectors.norm(currents));
  const Vector start = vectors.copy_of(currents);
  const double overlap = vectors.dot(dual, start);
  const Vector slope = vectors.zeros(currents.size);
  sweep.set_slope(k);
  sweep.apply(start, slope, direction);
  const double sensitivity = -vectors.dot(dual, slope);

  const Vector step = vectors.zeros(currents.size);
  linalg::Anderson anderson(vectors);
  StallDetector stall;
  while (sensitivity > 0 && limits.clamp(k) == k) {
    sweep.residual(currents, k, step, direction);
    double log_k_step = vectors.dot(dual, step) / sensitivity;
    vectors.combine(step, {{1, step}, {log_k_step, slope}});
    coarse.precondition(step, step, direction);
    vectors.combine(step, {{1, step}, {-vectors.dot(dual, step) / overlap, start}});

    const double size = vectors.norm(step) + std::fabs(log_k_step);
    if (size < last_step) {
      return coarse.has_one_sign(currents, direction);
    }
    if (stall.is_stalled_at(size)) {
      break;
    }
    anderson.accelerate(currents, std::log(k), step, log_k_step);
    vectors.combine(currents, {{1, currents}, {1, step}});
    k *= std::exp(log_k_step);
  }
  return false;
}

}  // namespace

std::optional<LowOrderModes> low_order_modes_by_aggregates(Vectors& vectors,
                                                           TabulatedOperator& sweep,
                                                           const Aggregates& aggregates,
                                                           KLimits limits, const Mode& start) {
  constexpr auto forward = kernels::Direction::forward;
  constexpr auto transposed = kernels::Direction::transposed;
  double k = limits.clamp(start.k);
  sweep.set_k(k);
  Vector forward_shape = settled(vectors, sweep, start.currents, forward);
  Vector adjoint_shape = settled(vectors, sweep, start.currents, transposed);
  auto coarse = std::make_unique<CoarseProblem>(vectors, sweep, aggregates,
                                                std::move(forward_shape), std::move(adjoint_shape));
  if (!coarse->solved()) {
    return std::nullopt;
  }
  Vector currents = coarse->mode(forward);
  Vector importances = coarse->mode(transposed);
  if (!converge(vectors, sweep, *coarse, limits, forward, importances, currents, k)) {
    return std::nullopt;
  }
  if (double adjoint_k = k;
      !converge(vectors, sweep, *coarse, limits, transposed, currents, importances, adjoint_k)) {
    return std::nullopt;
  }
  return LowOrderModes{
      k, 1, coarse->gap(), true, std::move(currents), std::move(importances), std::move(coarse)};
}

}  // namespace cometune::comet
