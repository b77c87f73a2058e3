#include "cometune/solver/core/low_order_problem.hpp"

#include <cmath>
#include <utility>

#include "cometune/solver/core/arnoldi.hpp"
#include "cometune/solver/core/coarse_modes.hpp"
#include "cometune/solver/core/krylov_schur.hpp"

namespace cometune::core {
namespace {

/// The low-order answer is only a start, and differs from the full one by far more than this.
constexpr double mode_tolerance = 1e-4;

/// What a step leaves of its residual. A slow mode is large in the step and small there, so this
/// can be loose only where a coarse problem sees to those, and later steps to the rest.
double linear_tolerance(Step kind, bool has_coarse_problem) {
  if (kind == Step::only) {
    return 1e-5;
  }
  return has_coarse_problem ? 2e-2 : 3e-3;
}

constexpr int most_linear_iterations = 2000;

constexpr double single_precision_residual = 2e-6;

}  // namespace

LowOrderProblem::LowOrderProblem(Vectors& vectors, TabulatedOperator& sweep, KLimits limits,
                                 Mode mode, const std::optional<Boxes>& boxes)
    : vectors_(vectors),
      sweep_(sweep),
      adjoint_(vectors.copy_of(mode.currents)),
      slope_(vectors.zeros(adjoint_.size)),
      adjoint_slope_(vectors.zeros(adjoint_.size)) {
  if (boxes) {
    coarse_ = solve_with_boxes(vectors, sweep, *boxes, limits, mode, adjoint_);
  }
  bool converged = true;
  if (coarse_) {
    k_ = mode.k;
    gap_ = mode.gap;
    forward_ = std::move(mode.currents);
  } else {
    converged = find_modes_by_arnoldi(limits, std::move(mode));
  }
  vectors.scale(adjoint_, 1 / vectors.dot(adjoint_, forward_));

  sweep.set_slope(k_);
  sweep.apply(forward_, slope_);
  sweep.apply(adjoint_, adjoint_slope_, kernels::Direction::transposed);
  sensitivity_ = -vectors.dot(adjoint_, slope_);
  solved_ = converged && sensitivity_ > 0;
}

bool LowOrderProblem::find_modes_by_arnoldi(KLimits limits, Mode mode) {
  Criteria criteria{.tolerance = mode_tolerance, .most_applications = 50'000};
  if (vectors_.precision() == kernels::Precision::float32) {
    criteria.thresholds = {single_precision_residual, mode_tolerance};
  }
  solve_by_arnoldi(vectors_, sweep_, kernels::Direction::forward, limits, criteria, mode);
  k_ = mode.history.back().k;
  lambda_ = mode.history.back().lambda;
  forward_ = std::move(mode.currents);
  vectors_.scale(forward_, std::copysign(1.0, vectors_.dot(adjoint_, forward_)));

  const auto enough = [&](const RitzValue& ritz) {
    return criteria.met_by({ritz.residual, 0, ritz.residual / ritz.gap, 0});
  };
  const RitzValue ritz = KrylovSchur(vectors_, sweep_, kernels::Direction::transposed, mode.gap)
                             .run(adjoint_, enough, criteria.most_applications);
  gap_ = ritz.gap > 0 ? ritz.gap : mode.gap;
  return (mode.ending == Ending::converged || mode.ending == Ending::out_of_limits) && enough(ritz);
}

LowOrderState LowOrderProblem::state() const {
  return {k_, gap_, vectors_.download(forward_), vectors_.download(adjoint_)};
}

double LowOrderProblem::correct(Span residual, kernels::Direction direction, Step kind) {
  const bool is_forward = direction == kernels::Direction::forward;
  const Span mode = is_forward ? forward_ : adjoint_;
  const Span slope = is_forward ? slope_ : adjoint_slope_;
  while (work_.size() < 7) {
    work_.push_back(vectors_.zeros(forward_.size));
  }
  sweep_.set_k(k_);
  // I − sweep is singular. The change of k takes up the one part of the residual it cannot reach.
  const double k_step = vectors_.dot(dual(direction), residual) / sensitivity_;
  vectors_.combine(residual, {{1, residual}, {k_step, slope}});
  const Span step = work_[4];
  solve_linear(residual, step, direction, linear_tolerance(kind, coarse_ != nullptr));
  vectors_.combine(residual, {{1, step}, {-vectors_.dot(dual(direction), step), mode}});
  return k_step;
}

void LowOrderProblem::solve_linear(Span residual, Span solution, kernels::Direction way,
                                   double tolerance) {
  const Span shadow = work_[0];
  const Span direction = work_[1];
  const Span direction_image = work_[2];
  const Span residual_image = work_[3];
  const Span direction_step = coarse_ ? work_[5] : direction;
  const Span residual_step = coarse_ ? work_[6] : residual;
  const auto apply = [&](Span x, Span step, Span image) {
    if (coarse_) {
      coarse_->precondition(x, step, way);
    }
    vectors_.copy(step, image);
    sweep_.apply(step, image, way, {.alpha = -1 / lambda_, .beta = 1});
  };

  vectors_.combine(solution, {});
  vectors_.copy(residual, shadow);
  vectors_.copy(residual, direction);
  double overlap = vectors_.dot(residual, residual);
  const double goal = tolerance * tolerance * overlap;
  for (int iteration = 0; iteration < most_linear_iterations && overlap != 0; ++iteration) {
    apply(direction, direction_step, direction_image);
    const double alpha = overlap / vectors_.dot(shadow, direction_image);
    if (!std::isfinite(alpha)) {
      return;
    }
    vectors_.combine(residual, {{1, residual}, {-alpha, direction_image}});
    apply(residual, residual_step, residual_image);
    const std::vector<double> images = vectors_.dots({residual, residual_image}, residual_image);
    const double omega = images[1] > 0 ? images[0] / images[1] : 0;
    vectors_.combine(solution, {{1, solution}, {alpha, direction_step}, {omega, residual_step}});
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
