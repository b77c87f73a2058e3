#include "cometune/solver/monte_carlo/audit.hpp"

#include <gtest/gtest.h>

#include "cometune/solver/monte_carlo/monte_carlo.hpp"
#include "cometune/solver/target/verdict.hpp"
#include "solver/sample_cores.hpp"

namespace cometune::monte_carlo {
namespace {

TEST(Audit, IsNotMisledByTheSourceOfAPoorExpansion) {
  const model::Problem problem = testing::sample_problem(
      "{shape: square, pitch: 8, legend: {F: fuel}, map: [F F, F F], boundary: {sides: vacuum}}",
      {0, 0});
  const Context context{open_device("cpu")};
  const Estimate truth = run_monte_carlo(problem, *context.device, {.histories = 1'000'000});
  const comet::Solution poor = testing::solve_sample(problem, truth.k, testing::sample_settings());
  ASSERT_GT(std::fabs(poor.k - truth.k), 0.01);

  Audit audit(problem, poor.rates, {.k = poor.k, .sigma = 1e-3, .relaxation = 1}, context,
              ranks::alone());
  while (!audit.is_mature()) {
    audit.count_more();
  }
  EXPECT_LT(audit.sigma(), 2.5e-3);
  EXPECT_NEAR(audit.k(), truth.k, 4 * std::hypot(audit.sigma(), truth.k_sigma));
}

TEST(Audit, ASecondOpinionHasNoiseOfItsOwn) {
  const model::Problem problem = testing::sample_problem(
      "{shape: square, pitch: 8, legend: {F: fuel}, map: [F], boundary: {sides: vacuum}}", {0, 0});
  const Context context{open_device("cpu")};
  const auto k_of = [&](int stream) {
    Audit audit(problem, {}, {.k = 1, .sigma = 1e-2, .relaxation = 1, .stream = stream}, context,
                ranks::alone());
    audit.count_more();
    return audit.k();
  };
  EXPECT_EQ(k_of(0), k_of(0));
  EXPECT_NE(k_of(0), k_of(1));
}

TEST(Audit, GivesUpOnlyOnAnAnswerThatLuckCannotExplain) {
  const model::Problem problem = testing::sample_problem(
      "{shape: square, pitch: 8, legend: {F: fuel}, map: [F], boundary: {sides: reflective}}",
      {0, 0});
  const Context context{open_device("cpu")};
  const auto counts_on = [&](double sigmas_off) {
    Audit audit(problem, {}, {.k = 1, .sigma = 5e-3, .relaxation = 1}, context, ranks::alone());
    while (!audit.is_mature()) {
      audit.count_more();
    }
    const std::int64_t before = audit.histories();
    const target::Claim claim{.k = audit.k() + sigmas_off * audit.sigma(),
                              .target = 3 * audit.sigma()};
    target::run_until_decided(audit, claim, [](double /*fraction*/) {});
    return audit.histories() > before;
  };
  // An answer that would pass looks like the first to one audit in a hundred.
  EXPECT_TRUE(counts_on(4.5));
  EXPECT_FALSE(counts_on(7));
}

}  // namespace
}  // namespace cometune::monte_carlo
