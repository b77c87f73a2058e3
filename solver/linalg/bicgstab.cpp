#include "cometune/solver/linalg/bicgstab.hpp"

#include <cmath>

namespace cometune::linalg {

void Bicgstab::solve(const LinearOperator& matrix, Span residual, Span solution,
                     const StoppingCriterion<double>& stop, const LinearOperator& preconditioner) {
  while (work_.size() < (preconditioner ? 6 : 4)) {
    work_.push_back(vectors_.zeros(residual.size));
  }
  const Span shadow = work_[0];
  const Span direction = work_[1];
  const Span direction_image = work_[2];
  const Span residual_image = work_[3];
  const Span direction_step = preconditioner ? work_[4] : direction;
  const Span residual_step = preconditioner ? work_[5] : residual;
  const auto apply = [&](Span x, Span step, Span image) {
    if (preconditioner) {
      preconditioner(x, step);
    }
    matrix(step, image);
  };

  vectors_.combine(solution, {});
  vectors_.copy(residual, shadow);
  vectors_.copy(residual, direction);
  double overlap = vectors_.dot(residual, residual);
  const double first_square = overlap;
  for (std::int64_t used = 0; used < stop.most_applications && overlap != 0; used += 2) {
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
    if (!std::isfinite(overlaps[1]) || stop.is_met(std::sqrt(overlaps[1] / first_square)) ||
        omega == 0) {
      return;
    }
    const double beta = overlaps[0] / overlap * alpha / omega;
    overlap = overlaps[0];
    vectors_.combine(direction,
                     {{1, residual}, {beta, direction}, {-beta * omega, direction_image}});
  }
}

}  // namespace cometune::linalg
