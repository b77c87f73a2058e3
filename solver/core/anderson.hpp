#pragma once

#include <deque>

#include "cometune/solver/core/vectors.hpp"

namespace cometune::core {

/// Anderson mixing of a fixed-point iteration on the currents and ln k: the next iterate is the
/// blend of the last few stepped iterates whose blended step is shortest.
class Anderson {
 public:
  explicit Anderson(Vectors& vectors) : vectors_(vectors) {}

  static constexpr int depth = 10;

  /// Replaces the plain steps from `currents` and `log_k` with those to the next iterate.
  void accelerate(Span currents, double log_k, Span step, double& log_k_step);

  /// The step that the last `accelerate` was given.
  Span plain_step() const { return entries_.back().step; }

  /// Starts afresh, for a map that has changed.
  void forget();

 private:
  struct Entry {
    Vector step;
    Vector target;
    double log_k_step = 0;
    double log_k_target = 0;
    std::deque<double> overlaps;  ///< of its step with each entry's
  };

  std::vector<double> blend() const;

  Vectors& vectors_;
  std::deque<Entry> entries_;
  std::vector<Entry> spares_;  ///< kept for their memory
};

}  // namespace cometune::core
