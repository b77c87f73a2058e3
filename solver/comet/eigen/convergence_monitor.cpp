#include "cometune/solver/comet/eigen/convergence_monitor.hpp"

#include <cmath>

#include "cometune/solver/comet/eigen/error_estimate.hpp"

namespace cometune::comet {

void ConvergenceMonitor::note(const IterationError& step, bool is_mixed) {
  is_mixed_ = is_mixed;
  constexpr std::size_t most_sizes = 6;
  if (sizes_.size() == most_sizes) {
    sizes_.pop_front();
  }
  sizes_.push_back(step.currents_error + step.k_error);
  is_stuck_ = is_stuck_ || stall_.is_stalled_at(size());
  is_at_floor_ = is_stuck_ && !is_stalled() && criteria_.is_rounding(step);
}

IterationError ConvergenceMonitor::after(IterationError step) const {
  // Until there is a ratio, as much is taken to be left as the step itself.
  const auto steps = static_cast<double>(sizes_.size()) - 1;
  const bool has_ratio = steps > 0 && sizes_.front() > 0;
  return error_after_step(step, has_ratio ? std::pow(size() / sizes_.front(), 1 / steps) : 0.5,
                          is_mixed_);
}

bool ConvergenceMonitor::is_stalled() const {
  constexpr double largest_noise = 1e-3;
  return is_stuck_ && !(size() < largest_noise);
}

}  // namespace cometune::comet
