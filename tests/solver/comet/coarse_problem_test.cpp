// `two-level` gives cores of 1000 meshes a coarse problem, and `arnoldi` does without.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "cometune/solver/transport/pilot.hpp"
#include "solver/sample_cores.hpp"

namespace cometune::comet {
namespace {

struct LargeCore {
  std::string name;
  std::string core;

  friend std::ostream& operator<<(std::ostream& stream, const LargeCore& large) {
    return stream << large.name;
  }
};

std::string stacked(const char* shape, const char* map, int layers, const char* boundary) {
  return fmt::format(
      "{{shape: {}, pitch: 8, legend: {{F: fuel, W: water, V: void}}, layers: [{{height: {}, "
      "meshes: {}, map: [{}]}}], boundary: {{{}}}}}",
      shape, 4 * layers, layers, map, boundary);
}

const LargeCore large_cores[] = {
    {"Square", stacked("square", "F F F F W, F V F F W, F F F F W, F F F W ., W W W . .", 50,
                       "sides: vacuum, west: reflective, bottom: vacuum, top: vacuum")},
    {"Hexagonal", stacked("hexagonal", "F F W, F F F W, F W F F F, F F F F, W F F", 54,
                          "sides: vacuum, bottom: reflective, top: vacuum")},
    {"Periodic", stacked("square", "F F F F F F W, F F F F F W W, F F F F F F F", 48,
                         "sides: periodic, bottom: vacuum, top: vacuum")},
};

class LargeCores : public ::testing::TestWithParam<LargeCore> {
 protected:
  Solution solve(Method method, const char* device = "cpu") const {
    SolveSettings settings = testing::sample_settings(method);
    settings.context.device = open_device(device);
    settings.criteria.tolerance = 1e-8;
    settings.adjoint = method == Method::two_level;
    settings.power_sigma = GetParam().name == "Periodic";
    return testing::solve_core(problem_, library_, settings, k_);
  }

  static void expect_same(const Solution& found, const Solution& expected) {
    ASSERT_TRUE(found.converged());
    ASSERT_TRUE(expected.converged());
    EXPECT_EQ(found.method, "two-level");
    EXPECT_NEAR(found.k, expected.k, 1e-7);
    EXPECT_NEAR(found.adjoint.value_or(Adjoint()).k, expected.k, 1e-7);
    EXPECT_NEAR(found.k_sigma / expected.k_sigma, 1, 1e-2);
    testing::expect_same(found.rates.fissions, expected.rates.fissions, 1e-6);
    testing::expect_same(found.noise.value_or(results::PowerNoise()).pins,
                         expected.noise.value_or(results::PowerNoise()).pins, 2e-2);
  }

  model::Problem problem_ = testing::sample_problem(GetParam().core, {2, 1});
  double k_ = transport::pilot_core(problem_).k;
  response::Library library_ = testing::sample_library(problem_, k_, 20'000);
};

TEST_P(LargeCores, ACoarseProblemChangesNoAnswer) {
  expect_same(solve(Method::two_level), solve(Method::arnoldi));
}

TEST_P(LargeCores, ACoarseProblemSavesSweeps) {
  const auto sweeps_to_start = [&](Method method) {
    SolveSettings settings = testing::sample_settings(method);
    settings.criteria.most_applications = 1;
    return testing::solve_core(problem_, library_, settings, k_).low_order_applications;
  };
  EXPECT_LT(sweeps_to_start(Method::two_level), 0.7 * sweeps_to_start(Method::arnoldi));
}

TEST_P(LargeCores, TheGpuAgreesWithTheCpu) {
  if (list_gpus().empty()) {
    GTEST_SKIP() << why_no_gpu();
  }
  const Solution gpu = solve(Method::two_level, "cuda");
  const Solution cpu = solve(Method::two_level);
  expect_same(gpu, cpu);
  EXPECT_LT(gpu.low_order_applications, 1.2 * cpu.low_order_applications);
}

TEST_P(LargeCores, AKOutsideTheLibraryIsStillFound) {
  library_ = testing::sample_library(problem_, 1.3 * k_, 20'000);
  const Solution solution =
      testing::solve_core(problem_, library_, testing::sample_settings(), 1.3 * k_);
  EXPECT_EQ(solution.ending, Ending::out_of_limits);
  EXPECT_NEAR(solution.k / k_, 1, 0.1);
}

INSTANTIATE_TEST_SUITE_P(Of, LargeCores, ::testing::ValuesIn(large_cores),
                         [](const auto& large) { return large.param.name; });

}  // namespace
}  // namespace cometune::comet
