#include "cometune/solver/cycle/corrected_solver.hpp"

#include <algorithm>
#include <functional>

namespace cometune::cycle {
namespace {

using results::Estimate;

std::vector<double> ratios(std::vector<double> solved, const std::vector<double>& rough) {
  for (std::size_t index = 0; index < solved.size(); ++index) {
    solved[index] = rough[index] > 0 ? solved[index] / rough[index] : 1;
  }
  return solved;
}

}  // namespace

const Estimate& CorrectedSolver::uncorrected(const SharedProblem& problem) {
  if (problem == estimated_) {
    return estimate_;
  }
  std::optional<Estimate> cheap = solver_.estimate(*problem);
  has_estimates_ = cheap.has_value();
  if (!cheap) {
    const results::Results& results = solve(problem);
    if (!results.converged) {
      throw results::Unsettled(
          "not converged: a solve on the way did not settle; solve that state to see why");
    }
    cheap = estimate_of(*problem, results.k, results.k_sigma, results.rates);
  }
  estimated_ = problem;
  estimate_ = std::move(*cheap);
  return estimate_;
}

Estimate CorrectedSolver::estimate(const SharedProblem& problem) {
  Estimate estimate = uncorrected(problem);
  estimate.k += k_correction_;
  double sum = 0;
  for (std::size_t mesh = 0; mesh < estimate.fissions.size(); ++mesh) {
    estimate.fissions[mesh] *= factors_.empty() ? 1 : factors_[mesh];
    sum += problem->meshes[mesh].copies * estimate.fissions[mesh];
  }
  for (double& fissions : estimate.fissions) {
    fissions /= sum;
  }
  // A bank that has moved may have changed the pins.
  if (pin_factors_.size() == estimate.pin_fissions.size()) {
    std::ranges::transform(estimate.pin_fissions, pin_factors_, estimate.pin_fissions.begin(),
                           std::multiplies());
  }
  return estimate;
}

const results::Results& CorrectedSolver::solve_only(const SharedProblem& problem) {
  if (problem != solved_) {
    results_.emplace(solver_.solve(*problem).value());
    solved_ = problem;
  }
  return results_.value();
}

const results::Results& CorrectedSolver::solve(const SharedProblem& problem) {
  const results::Results& results = solve_only(problem);
  if (has_estimates_) {
    const Estimate& rough = uncorrected(problem);
    k_correction_ = results.k - rough.k;
    const Estimate solved = estimate_of(*problem, results.k, 0, results.rates);
    factors_ = ratios(solved.fissions, rough.fissions);
    pin_factors_ = ratios(solved.pin_fissions, rough.pin_fissions);
  }
  return results;
}

}  // namespace cometune::cycle
