#pragma once

#include <cmath>
#include <utility>

#include "cometune/solver/core/iteration.hpp"
#include "cometune/solver/response/reporter.hpp"

namespace cometune::core {

/// An iteration's error falls about geometrically, so the share of its work that is done is the
/// share of the decades between its first error and the last.
class ConvergenceProgress {
 public:
  ConvergenceProgress(const Criteria& criteria, response::Progress progress)
      : criteria_(criteria), progress_(std::move(progress)) {}

  void update(const Distance& distance) {
    const std::optional<Thresholds>& thresholds = criteria_.thresholds;
    const double decades =
        std::log10(thresholds ? std::max(distance.residual / thresholds->currents,
                                         distance.k_change / thresholds->eigenvalue)
                              : distance.worst_error() / criteria_.tolerance);
    if (std::isfinite(decades) && decades > 0) {
      most_decades_ = std::max(most_decades_, decades);
      progress_(1 - decades / most_decades_);
    }
  }

 private:
  Criteria criteria_;
  response::Progress progress_;
  double most_decades_ = 0;
};

}  // namespace cometune::core
