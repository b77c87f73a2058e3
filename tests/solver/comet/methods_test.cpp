// The ways to solve a core must agree with one another, on the cores that trouble them most.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "cometune/solver/comet/operators/workloads.hpp"
#include "cometune/solver/transport/pilot.hpp"
#include "solver/sample_cores.hpp"

namespace cometune::comet {
namespace {

struct HardCore {
  std::string name;
  std::string core;
  double yield = 1;  ///< multiplies νΣf, and so k

  friend std::ostream& operator<<(std::ostream& stream, const HardCore& hard) {
    return stream << hard.name;
  }
};

const std::string square_of_fuel =
    "{shape: square, pitch: 8, legend: {F: fuel, V: void, W: water}, ";
const std::string slab_faces = " boundary: {sides: reflective, bottom: vacuum, top: vacuum}}";

const HardCore hard_cores[] = {
    {"Chessboard", testing::bare_square},
    {"SingleMesh", square_of_fuel + "map: [F], boundary: {east: vacuum, sides: reflective}}"},
    {"ThinMeshes", square_of_fuel + "layers: [{height: 20, meshes: 40, map: [F]}]," + slab_faces},
    {"Voids", square_of_fuel +
                  "map: [F V F F, F V V F, W F F F], boundary: {east: vacuum, sides: reflective}}"},
    {"LooselyCoupled",
     square_of_fuel + "layers: [{height: 1600, meshes: 40, map: [F]}]," + slab_faces},
    {"Hexagonal",
     "{shape: hexagonal, pitch: 8, legend: {F: fuel, W: water}, map: [F W, F F F, F F], boundary: "
     "{sides: vacuum}}"},
    {"LowK", square_of_fuel + "map: [F F W], boundary: {sides: reflective}}", 0.22},
    {"HighK", square_of_fuel + "map: [F F F W], boundary: {sides: reflective}}", 1.9},
};

/// The largest relative error of a pin power.
double power_error(const Solution& solution, const Solution& gold) {
  const std::vector<double>& fissions = solution.rates.fissions;
  const double scale = std::reduce(gold.rates.fissions.begin(), gold.rates.fissions.end()) /
                       std::reduce(fissions.begin(), fissions.end());
  double largest = 0;
  for (std::size_t pin = 0; pin < fissions.size(); ++pin) {
    largest = std::max(largest, std::fabs(scale * fissions[pin] / gold.rates.fissions[pin] - 1));
  }
  return largest;
}

class HardCores : public ::testing::TestWithParam<HardCore> {
 protected:
  HardCores() {
    for (model::MeshType& type : problem.types) {
      for (model::Material& material : type.materials) {
        for (double& production : material.nu_fission) {
          production *= GetParam().yield;
        }
      }
    }
    k = transport::pilot_core(problem).k;
    library = testing::sample_library(problem, k, 40'000);
  }

  Solution solve(const Scheme& scheme, double tolerance) {
    SolveSettings settings = testing::sample_settings();
    settings.scheme = scheme;
    settings.criteria = {.tolerance = tolerance, .most_applications = 1'000'000};
    Solution solution = testing::solve_core(problem, library, settings, k);
    EXPECT_TRUE(solution.converged());
    EXPECT_EQ(solution.method, method_names[static_cast<int>(scheme.method)]);
    return solution;
  }

  model::Problem problem = testing::sample_problem(GetParam().core, {1, 2});
  double k = 0;
  response::Library library;
};

TEST_P(HardCores, EveryMethodFindsTheFundamentalModeAndKnowsItsError) {
  const Solution gold = solve({}, 1e-11);
  EXPECT_NEAR(gold.k / k, 1, 0.04);
  EXPECT_GT(std::ranges::min(gold.rates.fissions), 0);
  for (const Method method :
       {Method::two_level, Method::arnoldi, Method::chebyshev, Method::power}) {
    const Solution solution = solve({method}, 1e-6);
    SCOPED_TRACE(solution.method);
    const double error = std::max(power_error(solution, gold), std::fabs(solution.k / gold.k - 1));
    EXPECT_LT(error, 10 * solution.error.worst_error() + 1e-10);
    EXPECT_LE(solution.error.worst_error(), 1e-6);
  }
}

TEST_P(HardCores, MixedPrecisionAndUnsplitResponsesChangeNothing) {
  const Solution gold = solve({}, 1e-11);
  for (const Scheme& scheme : {Scheme{.precision = Precision::mixed}, {.symmetry = false}}) {
    const Solution solution = solve(scheme, 1e-11);
    EXPECT_NEAR(solution.k / gold.k, 1, 1e-10);
    EXPECT_LT(power_error(solution, gold), 1e-9);
    EXPECT_EQ(solution.fast_applications > 0, scheme.precision == Precision::mixed);
  }
}

INSTANTIATE_TEST_SUITE_P(Of, HardCores, ::testing::ValuesIn(hard_cores),
                         ::testing::PrintToStringParamName());

TEST(HardCore, TheLooselyCoupledOneHasADominanceRatioAbove999) {
  const model::Problem problem = testing::sample_problem(hard_cores[4].core, {1, 2});
  EXPECT_LT(testing::solve_sample(problem, 1.5, testing::sample_settings()).restart.low.gap, 1e-3);
}

TEST(Workloads, ThreeMirrorsLeaveAboutAnEighthOfTheWork) {
  const model::Problem problem = testing::sample_problem(hard_cores[2].core, {4, 2});
  const kernels::Workload split = sweep_job(problem, {}).workload;
  const kernels::Workload whole = sweep_job(problem, {.symmetry = false}).workload;
  // 6 faces of 2 groups of 15 × 6 functions.
  EXPECT_EQ(whole.matrices_size, 1080 * 1080);
  EXPECT_EQ(whole.products.size(), 40 * 36);
  EXPECT_GT(count_flops(whole) / count_flops(split), 7.5);
}

TEST(Adjoint, OfAnInfiniteMediumFollowsFromItsCrossSections) {
  const model::Problem problem =
      testing::sample_problem(square_of_fuel + "map: [F], boundary: {sides: reflective}}", {2, 1});
  SolveSettings settings = testing::sample_settings();
  settings.adjoint = true;
  const Solution solution = testing::solve_sample(problem, 1.5, settings);
  EXPECT_NEAR(solution.adjoint->k, solution.k, 1e-9);
  // A thermal neutron makes νΣf₂ / (k Σa₂) fast ones.
  const std::vector<double>& importance = solution.adjoint->importance;
  EXPECT_NEAR(importance[1] / importance[0], 0.24 / (1.5 * 0.15), 0.01);
}

TEST(Adjoint, OfABareSlabIsASine) {
  SolveSettings settings = testing::sample_settings();
  settings.adjoint = true;
  const Solution solution =
      testing::solve_sample(testing::sample_problem(hard_cores[4].core), 1.5, settings);
  const auto at_mesh = [&](int mesh) { return solution.adjoint->importance[mesh * 6 * 2]; };
  EXPECT_NEAR(at_mesh(10) / at_mesh(20), std::sin(std::numbers::pi * 10.5 / 40), 0.01);
}

}  // namespace
}  // namespace cometune::comet
