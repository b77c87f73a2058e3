#include "cometune/solver/comet/eigen/convergence_monitor.hpp"

#include <gtest/gtest.h>

namespace cometune::comet {
namespace {

IterationError step_of(double size, double residual = 1) {
  return {.residual = residual, .k_change = 0, .currents_error = size, .k_error = 0};
}

TEST(ConvergenceMonitor, WhatIsLeftIsTheSumOfTheStepsAhead) {
  ConvergenceMonitor monitor({.tolerance = 1e-3});
  double size = 1;
  for (int step = 0; step < 10; ++step) {
    size *= 0.75;
    monitor.note(step_of(size));
  }
  // 0.75 + 0.75² + ... = 3
  EXPECT_NEAR(monitor.after(step_of(size)).currents_error, 3 * size, 1e-12);
  EXPECT_TRUE(monitor.ends_with(step_of(3.3e-4)));
  EXPECT_FALSE(monitor.ends_with(step_of(3.4e-4)));
  EXPECT_FALSE(monitor.is_stuck());
}

TEST(ConvergenceMonitor, StepsThatStopShrinkingEndOnlyIfTheyAreRounding) {
  struct Case {
    IterationError step;
    bool ends = false;
    bool is_stalled = false;
  };
  for (const auto& [step, ends, is_stalled] :
       {Case{step_of(1e-9, 1e-15), true, false}, Case{step_of(1e-9, 1e-10), false, false},
        Case{step_of(0.1, 1e-15), false, true}}) {
    ConvergenceMonitor monitor({.tolerance = 1e-12});
    monitor.note(step);
    EXPECT_FALSE(monitor.ends_with(step));
    for (int repeat = 0; repeat < 30; ++repeat) {
      monitor.note(step);
    }
    EXPECT_TRUE(monitor.is_stuck());
    EXPECT_EQ(monitor.ends_with(step), ends);
    EXPECT_EQ(monitor.is_stalled(), is_stalled);
  }
}

}  // namespace
}  // namespace cometune::comet
