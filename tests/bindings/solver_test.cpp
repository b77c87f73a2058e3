#include <cmath>
#include <span>

#include "c_context.hpp"

namespace cometune::bindings {
namespace {

/// An infinite medium, whose k is νΣf / Σa = 0.6 / 0.5.
constexpr const char* medium = R"(
version: 1
title: Medium
materials:
  fuel: {total: [1.0], scatter: [[0.5]], nu_fission: [0.6], chi: [1]}
core: {shape: square, pitch: 2, legend: {F: fuel}, map: [F F F], boundary: {sides: reflective}}
expansion: {space: 0, angle: 0}
histories: 1e5
)";

class CSolver : public WithContext {
 protected:
  void SetUp() override {
    WithContext::SetUp();
    if (!IsSkipped()) {
      ASSERT_OK(cometune_solver_create(context, &solver));
      ASSERT_OK(cometune_solver_set(solver, "target_error", 2000));
    }
  }
  void TearDown() override {
    cometune_results_destroy(results);
    cometune_solver_destroy(solver);
    WithContext::TearDown();
  }

  double number(const char* name) const {
    double value = 0;
    EXPECT_EQ(cometune_results_number(results, name, &value), COMETUNE_OK) << cometune_message();
    return value;
  }

  cometune_solver* solver = nullptr;
  cometune_results* results = nullptr;
};

TEST_P(CSolver, GivesResultsThatOutliveTheSolverAndItsContext) {
  ASSERT_OK(cometune_solver_set_problem(solver, "medium.yaml", medium));
  cometune_context_destroy(std::exchange(context, nullptr));
  ASSERT_OK(cometune_solve(solver, (folder.path() / "out").c_str(), &results));
  cometune_solver_destroy(std::exchange(solver, nullptr));

  EXPECT_LE(number("k_bound"), 0.02);
  EXPECT_NEAR(number("k"), 1.2, 2 * number("k_bound"));
  EXPECT_EQ(number("groups"), 1);
  EXPECT_TRUE(exists(folder.path() / "out/results.h5"));
  cometune_array array{};
  ASSERT_OK(cometune_results_array(results, "meshes/power", &array));
  ASSERT_EQ(array.size, 3);
  for (const double power : std::span(static_cast<const double*>(array.data), array.size)) {
    EXPECT_NEAR(power, 1, 1e-3);
  }
  ASSERT_OK(cometune_results_array(results, "meshes/incoming_current", &array));
  EXPECT_THAT(array.extents, ::testing::ElementsAre(3, 4, 1));
  ASSERT_OK(cometune_results_array(results, "title", &array));
  EXPECT_STREQ(*static_cast<const char* const*>(array.data), "Medium");

  double value = 0;
  expect_refusal(cometune_results_number(results, "pins/power", &value), "not one number");
  expect_refusal(cometune_results_array(results, "power", &array), "pins/power");
}

TEST_P(CSolver, HasNoBoundWithoutAnAudit) {
  ASSERT_OK(cometune_solver_set_problem(solver, "medium.yaml", medium));
  ASSERT_OK(cometune_solver_set(solver, "no_audit", 1));
  ASSERT_OK(cometune_solve(solver, nullptr, &results));
  EXPECT_TRUE(std::isnan(number("k_bound")));
}

TEST_P(CSolver, StopsWhenAskedAndThenSolvesAgain) {
  ASSERT_OK(cometune_solver_set_problem(solver, "medium.yaml", medium));
  const auto stop = [](cometune_event event, const char*, double, void* data) {
    if (event == COMETUNE_PROGRESS) {
      cometune_solver_stop(static_cast<cometune_solver*>(data));
    }
  };
  ASSERT_OK(cometune_set_listener(context, stop, solver));
  EXPECT_EQ(cometune_solve(solver, nullptr, &results), COMETUNE_STOPPED);
  EXPECT_EQ(results, nullptr);

  ASSERT_OK(cometune_set_listener(context, nullptr, nullptr));
  ASSERT_OK(cometune_solve(solver, nullptr, &results));
  EXPECT_NEAR(number("k"), 1.2, 2 * number("k_bound"));
}

TEST_P(CSolver, NamesWhatIsWrong) {
  expect_refusal(cometune_solve(solver, nullptr, &results), "no problem yet");
  expect_refusal(cometune_solver_set(solver, "target", 1), "target_error");
  expect_refusal(cometune_solver_set(solver, "space", 1.5), "whole number");
  expect_refusal(cometune_solver_set(solver, "power", std::nan("")), "positive");
  ASSERT_OK(cometune_solver_set_problem(solver, "absent.yaml", nullptr));
  expect_refusal(cometune_solve(solver, nullptr, &results), "absent.yaml");
  ASSERT_OK(cometune_solver_set_problem(solver, "medium.yaml", medium));
  ASSERT_OK(cometune_solver_move_bank(solver, "D", 1));
  expect_refusal(cometune_solve(solver, nullptr, &results), "bank");
}

INSTANTIATE_TEST_SUITE_P(OnEachDevice, CSolver, ::testing::Values("cpu", "cuda"));

}  // namespace
}  // namespace cometune::bindings
