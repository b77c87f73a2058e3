#include "cometune/solver/core/pace.hpp"

#include <algorithm>
#include <cmath>

namespace cometune::core {

void Pace::note(const Distance& step) {
  constexpr std::size_t most_sizes = 6;
  if (sizes_.size() == most_sizes) {
    sizes_.pop_front();
  }
  sizes_.push_back(step.currents_error + step.k_error);
  is_stuck_ = is_stuck_ || patience_.runs_out(size());
  is_at_floor_ = is_stuck_ && !is_stalled() && criteria_.is_rounding(step);
}

Distance Pace::after(Distance step) const {
  // Rounding, or one lucky step, can feign any ratio.
  constexpr double least_ratio = 1.0 / 3;
  constexpr double largest_ratio = 0.8;
  if (sizes_.size() < 2 || !(sizes_.front() > 0)) {
    return step;
  }
  const auto steps = static_cast<double>(sizes_.size() - 1);
  const double ratio =
      std::clamp(std::pow(sizes_.back() / sizes_.front(), 1 / steps), least_ratio, largest_ratio);
  const double steps_ahead = ratio / (1 - ratio);
  step.k_error *= steps_ahead;
  // A slow tilt can hide under fast modes. It hardly moves k.
  step.currents_error *= std::max(steps_ahead, 1.0);
  step.powers_error *= std::max(steps_ahead, 1.0);
  return step;
}

bool Pace::is_stalled() const {
  constexpr double largest_noise = 1e-3;
  return is_stuck_ && !(size() < largest_noise);
}

}  // namespace cometune::core
