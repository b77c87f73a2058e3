#include "cometune/harness/statistics.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "cometune/harness/roofline.hpp"
#include "cometune/kernels/builtin_workloads.hpp"
#include "cometune/kernels/gemv/shape.hpp"

namespace cometune::harness {
namespace {

std::vector<double> one_to(int count) {
  std::vector<double> values(count);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

TEST(MedianInterval, TakesTheRanksOfTheBinomialTable) {
  for (const auto& [count, rank] : {std::pair{6, 1}, {9, 2}, {12, 3}, {20, 6}, {100, 40}}) {
    EXPECT_EQ(median_interval(one_to(count)).low, rank) << count;
    EXPECT_EQ(median_interval(one_to(count)).high, count + 1 - rank) << count;
  }
  EXPECT_EQ(median({4, 1, 3, 2}), 2.5);
}

TEST(StoppingRule, StopsWhenTightOrLateButNeverTooSoon) {
  const StoppingRule rule{.tolerance = 0.01, .seconds = 1, .least_samples = 2};
  EXPECT_FALSE(is_enough(rule, {1}, 5));
  EXPECT_FALSE(is_enough(rule, {1, 1, 1, 1, 1}, 0.1));
  EXPECT_TRUE(is_enough(rule, {1, 1, 1, 1, 1, 1.01}, 0.1));
  EXPECT_FALSE(is_enough(rule, {1, 1, 1, 1, 1, 1.1}, 0.1));
  EXPECT_TRUE(is_enough(rule, {1, 2}, 1.5));
}

TEST(Roofline, CountsBytesAsTheThesisDoesAndAsTheHardwareMust) {
  // 9 meshes of 3 types, with 4 faces of 140 moments.
  const kernels::Demand demand = kernels::demand_of(
      {kernels::builtin_workload("tiny"), open_device("cpu"), kernels::Accuracy::fp32});
  EXPECT_EQ(demand.effective_bytes, 9 * 16 * (140 * 140 + 2 * 140) * 4);
  EXPECT_EQ(demand.least_bytes, (3 * 16 * 140 * 140 + 2 * 9 * 4 * 140) * 4);

  const Ceilings ceilings{.copy_bytes_per_second = 1e9, .fp32_flops_per_second = 1e12};
  EXPECT_DOUBLE_EQ(roofline_seconds(demand, ceilings, kernels::Accuracy::fp32),
                   demand.least_bytes / 1e9);
  EXPECT_TRUE(beats_the_hardware(demand, {.peak_bytes_per_second = 1e9}, 3e-3));
  EXPECT_FALSE(beats_the_hardware(demand, {.peak_bytes_per_second = 1e9}, 4e-3));
}

}  // namespace
}  // namespace cometune::harness
