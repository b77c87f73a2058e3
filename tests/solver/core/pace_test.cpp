#include "cometune/solver/core/pace.hpp"

#include <gtest/gtest.h>

namespace cometune::core {
namespace {

Distance step_of(double size, double residual = 1) {
  return {.residual = residual, .k_change = 0, .currents_error = size, .k_error = 0};
}

TEST(Pace, WhatIsLeftIsTheSumOfTheStepsAhead) {
  Pace pace({.tolerance = 1e-3});
  double size = 1;
  for (int step = 0; step < 10; ++step) {
    size *= 0.75;
    pace.note(step_of(size));
  }
  // 0.75 + 0.75² + ... = 3
  EXPECT_NEAR(pace.after(step_of(size)).currents_error, 3 * size, 1e-12);
  EXPECT_TRUE(pace.ends_with(step_of(3.3e-4)));
  EXPECT_FALSE(pace.ends_with(step_of(3.4e-4)));
  EXPECT_FALSE(pace.is_stuck());
}

TEST(Pace, StepsThatStopShrinkingEndOnlyIfTheyAreRounding) {
  struct Case {
    Distance step;
    bool ends = false;
    bool is_stalled = false;
  };
  for (const auto& [step, ends, is_stalled] :
       {Case{step_of(1e-9, 1e-15), true, false}, Case{step_of(1e-9, 1e-10), false, false},
        Case{step_of(0.1, 1e-15), false, true}}) {
    Pace pace({.tolerance = 1e-12});
    pace.note(step);
    EXPECT_FALSE(pace.ends_with(step));
    for (int repeat = 0; repeat < 30; ++repeat) {
      pace.note(step);
    }
    EXPECT_TRUE(pace.is_stuck());
    EXPECT_EQ(pace.ends_with(step), ends);
    EXPECT_EQ(pace.is_stalled(), is_stalled);
  }
}

}  // namespace
}  // namespace cometune::core
