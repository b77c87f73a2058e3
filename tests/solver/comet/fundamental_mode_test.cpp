// Two blocks of fuel that barely exchange neutrons. Each has a mode that is positive to look at,
// and the core's k is the higher of those that the blocks have alone.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "solver/sample_cores.hpp"

namespace cometune::comet {
namespace {

constexpr double library_k = 1.45;
constexpr std::int64_t histories = 20'000;

/// A wide and a narrow block of these materials, 32 cm of `ink` apart, in `columns` × 12 meshes.
model::Problem two_blocks(int columns, const char* wide, const char* narrow) {
  std::vector<std::string> rows;
  for (int row = 0; row < 12; ++row) {
    std::string symbols(columns, 'I');
    symbols.replace(0, 12, 12, 'F');
    symbols.replace(16, 5, 5, row >= 3 && row < 8 ? 'R' : 'I');
    rows.push_back(fmt::format("{}", fmt::join(symbols, " ")));
  }
  return testing::sample_problem(
      fmt::format("{{shape: square, pitch: 8, legend: {{F: {}, R: {}, I: ink}}, map: [{}], "
                  "boundary: {{sides: vacuum}}}}",
                  wide, narrow, fmt::join(rows, ", ")),
      {2, 2});
}

/// The share of the hottest mesh in all fissions.
double peaking(const Solution& solution) {
  const std::vector<double>& fissions = solution.rates.fissions;
  return std::ranges::max(fissions) / std::reduce(fissions.begin(), fissions.end());
}

/// The parameter is the number of columns; 84 of them get a coarse problem.
class TwoBlocks : public ::testing::TestWithParam<int> {
 protected:
  /// With the narrow block's νΣf, and so its k, multiplied by `yield`.
  Solution solve(const char* wide, const char* narrow, double yield, SolveSettings settings) {
    model::Problem problem = two_blocks(GetParam(), wide, narrow);
    response::Library library = testing::sample_library(problem, library_k, histories);
    if (yield != 1) {
      const int type = problem.meshes[5 * GetParam() + 18].type;
      for (double& production : problem.types[type].materials.front().nu_fission) {
        production *= yield;
      }
      // The same histories as before, so that the noise scales too.
      library[type] = testing::sample_library(problem, yield * library_k, histories)[type];
    }
    settings.criteria.tolerance = 1e-8;
    settings.context.reporter.warn = [this](const std::string& line) { warnings_ += line; };
    return testing::solve_core(problem, library, settings, library_k);
  }

  static void expect_mode_of(const Solution& block, double yield, const Solution& found) {
    ASSERT_TRUE(found.converged());
    EXPECT_NEAR(found.k, yield * block.k, 1e-5);
    EXPECT_NEAR(found.k_sigma / (yield * block.k_sigma), 1, 0.05);
    EXPECT_NEAR(peaking(found) / peaking(block), 1, 1e-3);
  }

  std::string warnings_;
  Solution wide_ = solve("fuel", "ink", 1, testing::sample_settings());
  Solution narrow_ = solve("ink", "rich", 1, testing::sample_settings());
};

TEST_P(TwoBlocks, TheNarrowOneWinsByOnePercent) {
  const double yield = 1.01 * wide_.k / narrow_.k;
  SolveSettings settings = testing::sample_settings();
  settings.adjoint = true;
  settings.power_sigma = true;
  const Solution found = solve("fuel", "rich", yield, settings);
  expect_mode_of(narrow_, yield, found);
  EXPECT_NEAR(found.adjoint.value_or(Adjoint()).k, found.k, 1e-7);
  EXPECT_TRUE(found.noise.has_value());
}

TEST_P(TwoBlocks, AFaintOneThatLosesCausesNoAlarm) {
  const auto losing = [&](double share) {
    return solve("fuel", "rich", share * wide_.k / narrow_.k, testing::sample_settings());
  };
  expect_mode_of(wide_, 1, losing(0.99));
  expect_mode_of(wide_, 1, losing(0.9));
  EXPECT_EQ(warnings_, "");
}

TEST_P(TwoBlocks, AStartInTheOtherBlockChangesNothing) {
  const double yield = 1.03 * wide_.k / narrow_.k;
  for (const Method method : {Method::two_level, Method::arnoldi, Method::chebyshev}) {
    SolveSettings settings = testing::sample_settings(method);
    settings.start = std::make_shared<const Restart>(wide_.restart);
    const Solution found = solve("fuel", "rich", yield, settings);
    expect_mode_of(narrow_, yield, found);
    EXPECT_GT(std::reduce(found.restart.low.forward.begin(), found.restart.low.forward.end()), 0);
  }
}

TEST_P(TwoBlocks, TheLowOrderMayPreferTheWrongOne) {
  // Between the yields at which the blocks tie at low order and at full order.
  const double low_tie = wide_.restart.low.k / narrow_.restart.low.k;
  const double tie = wide_.k / narrow_.k;
  ASSERT_LT(low_tie / tie, 0.9995);
  const double yield = std::midpoint(low_tie, tie);
  for (const Method method : {Method::two_level, Method::arnoldi}) {
    warnings_.clear();
    SolveSettings settings = testing::sample_settings(method);
    settings.adjoint = true;
    settings.power_sigma = true;
    const Solution found = solve("fuel", "rich", yield, settings);
    expect_mode_of(wide_, 1, found);
    EXPECT_NEAR(found.adjoint.value_or(Adjoint()).k, found.k, 1e-7);
    EXPECT_FALSE(found.noise.has_value());
    EXPECT_NE(warnings_.find("the powers have no σ"), std::string::npos);
  }
}

TEST_P(TwoBlocks, TheGpuFindsTheWinnerFromTheOtherBlock) {
  if (list_gpus().empty()) {
    GTEST_SKIP() << why_no_gpu();
  }
  SolveSettings settings = testing::sample_settings();
  settings.context.device = open_device("cuda");
  settings.start = std::make_shared<const Restart>(wide_.restart);
  const double yield = 1.03 * wide_.k / narrow_.k;
  expect_mode_of(narrow_, yield, solve("fuel", "rich", yield, settings));
}

INSTANTIATE_TEST_SUITE_P(InColumns, TwoBlocks, ::testing::Values(22, 84),
                         ::testing::PrintToStringParamName());

}  // namespace
}  // namespace cometune::comet
