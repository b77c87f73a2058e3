#include "solver/sample_cores.hpp"

#include <gtest/gtest.h>

#include "cometune/solver/model/reader/read_problem.hpp"
#include "scratch_folder.hpp"

namespace cometune::testing {

model::Problem sample_problem(const std::string& core, model::Orders orders) {
  const ScratchFolder folder;
  model::Problem problem = model::read_problem(folder.write("problem.yaml", R"(
version: 1
title: sample
materials:
  fuel: {total: [0.25, 0.9], absorption: [0.01, 0.15], nu_fission: [0.01, 0.24], chi: [1, 0],
         scatter: [[0.19, 0.05], [0, 0.75]]}
  rich: {total: [0.25, 0.9], absorption: [0.01, 0.15], nu_fission: [0.01, 0.29], chi: [1, 0],
         scatter: [[0.19, 0.05], [0, 0.75]]}
  weak: {total: [0.25, 0.9], absorption: [0.01, 0.15], nu_fission: [0.01, 0.22], chi: [1, 0],
         scatter: [[0.19, 0.05], [0, 0.75]]}
  water: {total: [0.25, 1.2], absorption: [0.001, 0.02], scatter: [[0.189, 0.06], [0, 1.18]]}
  ink: {total: [1, 1], absorption: [1, 1], scatter: [[0, 0], [0, 0]]}
  void: {total: [0, 0], absorption: [0, 0], scatter: [[0, 0], [0, 0]]}
universes:
  pin: {pin: {radii: [0.9], fills: [fuel, water]}}
  corner: {lattice: {shape: square, pitch: 2, legend: {P: pin, W: water}, map: [P W, W W]}}
expansion: {space: 1, angle: 1}
histories: 100000
core: )" + core));
  problem.orders = orders;
  return problem;
}

response::Library sample_library(const model::Problem& problem, double reference_k,
                                 std::int64_t histories, std::uint64_t seed) {
  const auto device = open_device("cpu");
  response::Library library;
  for (const model::MeshType& type : problem.types) {
    const response::Recipe recipe = response::make_recipe(type, reference_k, histories, seed);
    library.push_back(response::generate_response(type, response::Basis(problem), recipe, *device));
  }
  return library;
}

comet::SolveSettings sample_settings(comet::Method method) {
  return {.context = {open_device("cpu"), "/nonexistent"},
          .scheme = {.method = method},
          .criteria = {.tolerance = 1e-10}};
}

comet::Solution solve_core(const model::Problem& problem, const response::Library& library,
                           const comet::SolveSettings& settings, double k) {
  comet::OperatorStore store;
  return comet::solve_core(comet::Subdomain(problem), comet::responses_of(library), settings, k,
                           store);
}

comet::Solution solve_sample(const model::Problem& problem, double k,
                             const comet::SolveSettings& settings) {
  comet::Solution solution = solve_core(problem, sample_library(problem, k, 40'000), settings, k);
  EXPECT_TRUE(solution.converged());
  return solution;
}

comet::Solution solve_sample(const std::string& core, double k) {
  return solve_sample(sample_problem(core, {2, 1}), k, sample_settings());
}

void expect_same(const std::vector<double>& first, const std::vector<double>& second,
                 double tolerance) {
  ASSERT_EQ(first.size(), second.size());
  for (std::size_t index = 0; index < first.size(); ++index) {
    ASSERT_NEAR(first[index] / second[index], 1, tolerance) << index;
  }
}

}  // namespace cometune::testing
