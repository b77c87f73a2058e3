#include "cometune/solver/core/low_order_problem.hpp"

#include <cmath>
#include <utility>

#include "cometune/solver/core/arnoldi.hpp"
#include "cometune/solver/core/krylov_schur.hpp"

namespace cometune::core {
namespace {

/// The low-order answer is only a start, and differs from the full one by far more than this.
constexpr double mode_tolerance = 1e-4;

/// Each correction is followed by another, so it need not be exact.
constexpr double linear_tolerance = 3e-3;
constexpr int most_linear_iterations = 2000;

constexpr double single_precision_residual = 2e-6;

}  // namespace

LowOrderProblem::LowOrderProblem(Vectors& vectors, TabulatedOperator& sweep, KLimits limits,
                                 Mode mode, Vector adjoint)
    : vectors_(vectors),
      sweep_(sweep),
      adjoint_(std::move(adjoint)),
      slope_(vectors.zeros(adjoint_.size)),
      adjoint_slope_(vectors.zeros(adjoint_.size)) {
  Criteria criteria{.tolerance = mode_tolerance, .most_applications = 50'000};
  if (vectors.precision() == kernels::Precision::float32) {
    criteria.thresholds = {single_precision_residual, mode_tolerance};
  }
  solve_by_arnoldi(vectors, sweep, kernels::Direction::forward, limits, criteria, mode);
  k_ = mode.history.back().k;
  lambda_ = mode.history.back().lambda;
  forward_ = std::move(mode.currents);
  vectors.scale(forward_, std::copysign(1.0, vectors.dot(adjoint_, forward_)));

  const auto enough = [&](const RitzValue& ritz) {
    return criteria.met_by({ritz.residual, 0, ritz.residual / ritz.gap, 0});
  };
  const RitzValue ritz = KrylovSchur(vectors, sweep, kernels::Direction::transposed, mode.gap)
                             .run(adjoint_, enough, criteria.most_applications);
  gap_ = ritz.gap > 0 ? ritz.gap : mode.gap;
  vectors.scale(adjoint_, 1 / vectors.dot(adjoint_, forward_));

  sweep.set_slope(k_);
  sweep.apply(forward_, slope_);
  sweep.apply(adjoint_, adjoint_slope_, kernels::Direction::transposed);
  sweep.set_k(k_);
  sensitivity_ = -vectors.dot(adjoint_, slope_);
  solved_ = (mode.ending == Ending::converged || mode.ending == Ending::out_of_limits) &&
            enough(ritz) && sensitivity_ > 0;
}

LowOrderState LowOrderProblem::state() const {
  return {k_, gap_, vectors_.download(forward_), vectors_.download(adjoint_)};
}

double LowOrderProblem::correct(Span residual, kernels::Direction direction) {
  const bool is_forward = direction == kernels::Direction::forward;
  const Span mode = is_forward ? forward_ : adjoint_;
  const Span slope = is_forward ? slope_ : adjoint_slope_;
  while (work_.size() < 5) {
    work_.push_back(vectors_.zeros(forward_.size));
  }
  // I − sweep is singular. The change of k takes up the one part of the residual it cannot reach.
  const double k_step = vectors_.dot(dual(direction), residual) / sensitivity_;
  vectors_.combine(residual, {{1, residual}, {k_step, slope}});
  const Span step = work_[4];
  solve_linear(residual, step, direction);
  vectors_.combine(residual, {{1, step}, {-vectors_.dot(dual(direction), step), mode}});
  return k_step;
}

void LowOrderProblem::solve_linear(Span residual, Span solution, kernels::Direction way) {
  const Span shadow = work_[0];
  const Span direction = work_[1];
  const Span direction_image = work_[2];
  const Span residual_image = work_[3];
  const auto apply = [&](Span x, Span y) {
    vectors_.copy(x, y);
    sweep_.apply(x, y, way, {.alpha = -1 / lambda_, .beta = 1});
  };

  vectors_.combine(solution, {});
  vectors_.copy(residual, shadow);
  vectors_.copy(residual, direction);
  double overlap = vectors_.dot(residual, residual);
  const double goal = linear_tolerance * linear_tolerance * overlap;
  for (int iteration = 0; iteration < most_linear_iterations && overlap != 0; ++iteration) {
    apply(direction, direction_image);
    const double alpha = overlap / vectors_.dot(shadow, direction_image);
    if (!std::isfinite(alpha)) {
      return;
    }
    vectors_.combine(residual, {{1, residual}, {-alpha, direction_image}});
    apply(residual, residual_image);
    const std::vector<double> images = vectors_.dots({residual, residual_image}, residual_image);
    const double omega = images[1] > 0 ? images[0] / images[1] : 0;
    vectors_.combine(solution, {{1, solution}, {alpha, direction}, {omega, residual}});
    vectors_.combine(residual, {{1, residual}, {-omega, residual_image}});

    const std::vector<double> overlaps = vectors_.dots({shadow, residual}, residual);
    if (!(overlaps[1] > goal) || omega == 0) {
      return;
    }
    const double beta = overlaps[0] / overlap * alpha / omega;
    overlap = overlaps[0];
    vectors_.combine(direction,
                     {{1, residual}, {beta, direction}, {-beta * omega, direction_image}});
  }
}

}  // namespace cometune::core
