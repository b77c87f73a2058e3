#pragma once

#include "cometune/base/stopwatch.hpp"

namespace cometune::harness {

/// Measures how much time this process loses to others that want the same cores.
class ContentionMeter {
 public:
  ContentionMeter();

  /// The most that other processes can have cost since construction, as a share of the time since
  /// then: from 0 to 1. It cannot see other virtual machines.
  double share() const;

 private:
  double waiting_seconds_;
  double running_seconds_;
  Stopwatch stopwatch_;
};

}  // namespace cometune::harness
