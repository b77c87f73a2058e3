#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "cometune/solver/results/solver.hpp"

namespace cometune::cycle {

using SharedProblem = std::shared_ptr<const model::Problem>;

/// Gives a solver's estimates, corrected by the error that they had at its last solve. An iteration
/// then needs few solves, and still ends where one of solves alone would. A solver that has no
/// estimates solves each problem, and none twice in a row.
class CorrectedSolver {
 public:
  /// The solver has one rank, and must outlive this.
  explicit CorrectedSolver(results::Solver& solver) : solver_(solver) {}

  /// The fissions of the whole core add up to 1.
  results::Estimate estimate(const SharedProblem& problem);

  /// The results last until the next call of any of these.
  const results::Results& solve(const SharedProblem& problem);
  /// The same, but it needs no estimate and leaves the corrections as they are.
  const results::Results& solve_only(const SharedProblem& problem);

  /// Whether the estimates so far came cheaper than solves.
  bool has_estimates() const { return has_estimates_; }

 private:
  const results::Estimate& uncorrected(const SharedProblem& problem);

  results::Solver& solver_;
  bool has_estimates_ = true;
  SharedProblem estimated_;
  results::Estimate estimate_;
  SharedProblem solved_;
  std::optional<results::Results> results_;
  double k_correction_ = 0;
  /// On the fissions of the meshes and of the pins; empty before a solve.
  std::vector<double> factors_;
  std::vector<double> pin_factors_;
};

}  // namespace cometune::cycle
