#include "cometune/solver/reference/spread.hpp"

#include <cmath>

namespace cometune::reference {

void Spread::add(double sample) {
  const double step = sample - mean_;
  mean_ += step / ++count_;
  squares_ += step * (sample - mean_);
}

double Spread::sigma() const {
  return std::sqrt(squares_ / (count_ * (count_ - 1.0)));
}

double Spread::relative_sigma() const {
  return mean_ == 0 ? 0 : sigma() / std::fabs(mean_);
}

}  // namespace cometune::reference
