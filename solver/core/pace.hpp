#pragma once

#include <deque>

#include "cometune/solver/core/iteration.hpp"

namespace cometune::core {

/// Follows how fast an iteration's steps shrink, and so judges when it should end. Every distance
/// that it is given has the sizes of a step as its errors.
class Pace {
 public:
  explicit Pace(const Criteria& criteria) : criteria_(criteria) {}

  void note(const Distance& step);

  /// Of the last step that was noted.
  double size() const { return sizes_.back(); }

  /// The errors that are left when the step has been taken.
  Distance after(Distance step) const;

  /// Whether that meets the criteria, or only rounding is left.
  bool ends_with(const Distance& step) const {
    return is_at_floor_ || criteria_.met_by(after(step));
  }

  /// The steps have stopped shrinking.
  bool is_stuck() const { return is_stuck_; }

  /// And they are too large for rounding to be the cause.
  bool is_stalled() const;

 private:
  Criteria criteria_;
  std::deque<double> sizes_;
  Patience patience_;
  bool is_stuck_ = false;
  bool is_at_floor_ = false;
};

}  // namespace cometune::core
