#include "cometune/solver/monte_carlo/monte_carlo.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <omp.h>

#include <cmath>

#include "cometune/base/error.hpp"
#include "cometune/solver/model/reader/read_problem.hpp"
#include "cometune/solver/monte_carlo/running_mean.hpp"
#include "solver/sample_cores.hpp"

namespace cometune::monte_carlo {
namespace {

class MonteCarlo : public ::testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    if (std::string_view(GetParam()) == "cuda" && list_gpus().empty()) {
      GTEST_SKIP() << why_no_gpu();
    }
  }

  /// A source that starts with the right shape needs next to no settling.
  static Estimate run(const model::Problem& problem, std::int64_t histories, int settling = 2) {
    return run_monte_carlo(problem, *open_device(GetParam()),
                           {.histories = histories, .settling_generations = settling});
  }
};

INSTANTIATE_TEST_SUITE_P(On, MonteCarlo, ::testing::Values("cpu", "cuda"),
                         [](const auto& device) { return std::string(device.param); });

model::Problem endless_fuel(const std::string& shape, const std::string& boundary) {
  return testing::sample_problem(fmt::format(
      "{{shape: {0}, pitch: 5, legend: {{F: fuel}}, layers: [{{height: 6, meshes: 2, map: [F]}}], "
      "boundary: {{sides: {1}, bottom: {1}, top: {1}}}}}",
      shape, boundary));
}

TEST_P(MonteCarlo, FindsTheRatesOfAnInfiniteMedium) {
  for (const auto& [shape, boundary] :
       {std::pair("square", "periodic"), std::pair("hexagonal", "reflective"),
        std::pair("hexagonal", "periodic")}) {
    SCOPED_TRACE(fmt::format("{}, {}", shape, boundary));
    const model::Problem problem = endless_fuel(shape, boundary);
    const Estimate estimate = run(problem, 100'000);
    EXPECT_TRUE(estimate.settled);
    EXPECT_NEAR(estimate.k, testing::sample_k_infinity, 4 * estimate.k_sigma);
    EXPECT_LT(estimate.k_sigma, 0.006);
    EXPECT_EQ(estimate.rates.balance.leakage, 0);
    EXPECT_NEAR(estimate.rates.balance.absorption, 1, 1e-6);

    // Per source neutron, φ₁V = 1 / (Σa₁ + Σ₁₂) and φ₂ = φ₁ Σ₁₂ / Σa₂; the current is φ / 4.
    const model::MeshShape& mesh = problem.types.front().shape;
    const double fast = 1 / (0.06 * mesh.area() * 6);
    EXPECT_NEAR(estimate.rates.flux[0] / fast, 1, 0.02);
    EXPECT_NEAR(estimate.rates.flux[1] / fast, 1.0 / 3, 0.01);
    EXPECT_NEAR(estimate.rates.incoming[0] / (fast * mesh.side_length() * 3), 0.25, 0.01);
  }
}

TEST_P(MonteCarlo, FindsPublishedEigenvalues) {
  for (const char* name : {"sood-urra-2-1-sl", "takeda4-rods-in"}) {
    SCOPED_TRACE(name);
    const model::Problem problem = model::read_problem(fmt::format("datasets/{}.yaml", name));
    const Estimate estimate = run(problem, 60'000, 8);
    EXPECT_NEAR(estimate.k, problem.reference->k, 4 * estimate.k_sigma);
    EXPECT_LT(estimate.k_sigma, 0.006);
    EXPECT_NEAR(estimate.rates.balance.absorption + estimate.rates.balance.leakage, 1, 1e-6);
  }
}

TEST_P(MonteCarlo, CarriesNegativeScattering) {
  // Taking the same from the total and from scattering within a group leaves k∞ as it is.
  model::Problem problem = endless_fuel("square", "reflective");
  model::Material& fuel = problem.types.front().materials.front();
  fuel.total[0] -= 0.195;
  fuel.scatter[0][0] -= 0.195;
  const Estimate estimate = run(problem, 100'000);
  EXPECT_NEAR(estimate.k, testing::sample_k_infinity, 4 * estimate.k_sigma);
  EXPECT_LT(estimate.k_sigma, 0.015);
}

TEST_P(MonteCarlo, FindsTheSameInAMirroredCellAndInItsPeriodicWhole) {
  const Estimate cell = run(testing::sample_problem(R"(
  shape: square
  pitch: 4
  legend: {A: corner}
  map: [A]
  boundary: {sides: reflective})"),
                            100'000);
  const Estimate whole = run(testing::sample_problem(R"(
  shape: square
  pitch: 4
  legend: {A: corner, B: {fill: corner, rotate: 90}, C: {fill: corner, rotate: 180},
           D: {fill: corner, rotate: 270}}
  map: [A D, B C]
  boundary: {sides: periodic})"),
                             100'000);
  EXPECT_NEAR(cell.k, whole.k, 4 * std::hypot(cell.k_sigma, whole.k_sigma));
  // The north-west mesh is the cell: [face][group], with the pin near two of its faces.
  for (int row = 0; row < 8; ++row) {
    EXPECT_NEAR(4 * whole.rates.incoming[row] / cell.rates.incoming[row], 1, 0.03) << row;
  }
}

TEST_P(MonteCarlo, RefusesACoreWhoseNeutronsCauseNoFission) {
  model::Problem problem = endless_fuel("square", "vacuum");
  model::Material& fuel = problem.types.front().materials.front();
  fuel.nu_fission[0] = 0;
  fuel.scatter[0][1] = 0;
  EXPECT_THROW(run(problem, 100'000), InputError);
}

TEST(MonteCarloCpu, DependsOnTheSeedAndNotOnTheThreads) {
  const auto run = [](int threads, std::uint64_t seed) {
    const int usual = omp_get_max_threads();
    omp_set_num_threads(threads);
    const Estimate estimate =
        run_monte_carlo(endless_fuel("square", "vacuum"), *open_device("cpu"), {30'000, seed, 2});
    omp_set_num_threads(usual);
    return estimate.rates.flux;
  };
  EXPECT_EQ(run(1, 1), run(3, 1));
  EXPECT_NE(run(1, 1), run(1, 2));
}

TEST(MonteCarloCpu, StatesTheScatterOverSeeds) {
  constexpr int seeds = 30;
  const model::Problem problem = testing::sample_problem(
      "{shape: square, pitch: 6, legend: {F: fuel}, map: [F F], boundary: {sides: vacuum}}");
  const auto cpu = open_device("cpu");
  RunningMean k;
  RunningMean stated_k;
  RunningMean share;
  RunningMean stated_share;
  for (std::uint64_t seed = 1; seed <= seeds; ++seed) {
    const Estimate estimate = run_monte_carlo(problem, *cpu, {60'000, seed, 4});
    k.add(estimate.k);
    stated_k.add(estimate.k_sigma);
    const std::vector<double>& fissions = estimate.rates.fissions;
    share.add(fissions[0] / (fissions[0] + fissions[1]));
    stated_share.add(estimate.noise.meshes[0]);
  }
  // The scatter of 30 samples is itself uncertain by 13%.
  EXPECT_NEAR(k.sigma() * std::sqrt(seeds) / stated_k.mean(), 1, 0.4);
  EXPECT_NEAR(share.relative_sigma() * std::sqrt(seeds) / stated_share.mean(), 1, 0.4);
}

}  // namespace
}  // namespace cometune::monte_carlo
