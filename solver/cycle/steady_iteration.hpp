#pragma once

#include <optional>
#include <vector>

#include "cometune/solver/cycle/operating_core.hpp"
#include "cometune/solver/cycle/report.hpp"
#include "cometune/solver/cycle/root_finder.hpp"
#include "cometune/solver/linalg/vectors.hpp"

namespace cometune::cycle {

/// Iterates a core's powers, its state and the request's search on each other. See
/// docs/theory/feedback.md. Whatever iterates may throw results::Unsettled.
class SteadyIteration {
 public:
  /// The solver and the request must outlive this.
  SteadyIteration(const model::Problem& problem, results::Solver& solver, const Request& request);

  /// Iterates on estimates alone, at those burnups.
  void approach(std::vector<double> burnups);

  /// Iterates until a solve stands. The results have no report yet.
  results::Results converge();

  /// Those of the present state, marked as not converged.
  results::Results give_up(const results::Unsettled& cause);

  /// Throws InputError if the present state is out of range.
  void require_in_range() const;

  /// Throws Failure if the wanted k is out of range. The state moves on, to find the slope.
  void complete_search(const results::Results& results);

  /// Of the last solve.
  const Report& report() const { return report_; }

  /// Of the present state.
  const results::Estimate& last() const { return last_; }

  /// The value that gives the wanted k, along the search's slope. It may lie beyond the range.
  double root() const;
  /// How far a solve that stands may be from it.
  double allowed_distance() const;

 private:
  results::Estimate estimate(const SharedProblem& problem);
  double excess_of(double k) const;
  void settle(bool may_be_rough = false);
  Trial try_value(double value, bool may_be_rough = true);
  void approach_root();
  results::Results solve();
  void report_solve();
  bool confirm();
  void require_root(const results::Results& results) const;
  Finding finding_of(const results::Results& results);
  double allowed_miss() const;
  const char* unit() const;

  const Request& request_;
  OperatingCore core_;
  CorrectedSolver solver_;
  /// What the iteration may leave of an error in k, and in the powers over the highest.
  double k_allowance_;
  double power_allowance_;
  linalg::Vectors vectors_{open_device("cpu"), kernels::Precision::float64};
  std::optional<RootFinder> finder_;
  double value_ = 0;
  int trials_ = 0;
  results::Estimate last_;
  Report report_;
};

}  // namespace cometune::cycle
