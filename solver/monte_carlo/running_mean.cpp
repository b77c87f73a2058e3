#include "cometune/solver/monte_carlo/running_mean.hpp"

#include <cmath>

namespace cometune::monte_carlo {

void RunningMean::add(double sample) {
  const double step = sample - mean_;
  mean_ += step / ++count_;
  squares_ += step * (sample - mean_);
}

double RunningMean::sigma() const {
  return std::sqrt(squares_ / (count_ * (count_ - 1.0)));
}

double RunningMean::relative_sigma() const {
  return mean_ == 0 ? 0 : sigma() / std::fabs(mean_);
}

}  // namespace cometune::monte_carlo
