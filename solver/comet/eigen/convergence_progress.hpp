#pragma once

#include <cmath>
#include <utility>

#include "cometune/base/reporter.hpp"
#include "cometune/solver/comet/eigen/iteration.hpp"

namespace cometune::comet {

/// An iteration's error falls about geometrically, so the share of its work that is done is the
/// share of the decades between its first error and the last.
class ConvergenceProgress {
 public:
  ConvergenceProgress(const Criteria& criteria, Progress progress)
      : criteria_(criteria), progress_(std::move(progress)) {}

  void update(const IterationError& error) {
    const std::optional<Thresholds>& thresholds = criteria_.thresholds;
    const double decades = std::log10(thresholds ? std::max(error.residual / thresholds->currents,
                                                            error.k_change / thresholds->eigenvalue)
                                                 : error.worst_error() / criteria_.tolerance);
    if (std::isfinite(decades) && decades > 0) {
      most_decades_ = std::max(most_decades_, decades);
      progress_(1 - decades / most_decades_);
    }
  }

 private:
  Criteria criteria_;
  Progress progress_;
  double most_decades_ = 0;
};

}  // namespace cometune::comet
