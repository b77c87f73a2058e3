#pragma once

#include <deque>

#include "cometune/solver/comet/eigen/iteration.hpp"

namespace cometune::comet {

/// Follows how fast an iteration's steps shrink, and so judges when it should end. Every estimate
/// that it is given has the sizes of a step as its errors.
class ConvergenceMonitor {
 public:
  explicit ConvergenceMonitor(const Criteria& criteria) : criteria_(criteria) {}

  /// `is_mixed` is whether there were earlier steps to mix it with.
  void note(const IterationError& step, bool is_mixed = true);

  /// Of the last step that was noted.
  double size() const { return sizes_.back(); }

  /// The errors that are left when the step has been taken.
  IterationError after(IterationError step) const;

  /// Whether that meets the criteria, or only rounding is left.
  bool ends_with(const IterationError& step) const {
    return is_at_floor_ || criteria_.met_by(after(step));
  }

  /// The steps have stopped shrinking.
  bool is_stuck() const { return is_stuck_; }

  /// And they are too large for rounding to be the cause.
  bool is_stalled() const;

 private:
  Criteria criteria_;
  std::deque<double> sizes_;
  StallDetector stall_;
  bool is_mixed_ = true;
  bool is_stuck_ = false;
  bool is_at_floor_ = false;
};

}  // namespace cometune::comet
