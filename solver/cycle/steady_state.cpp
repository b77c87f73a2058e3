#include "cometune/solver/cycle/steady_state.hpp"

#include "cometune/solver/cycle/steady_iteration.hpp"

namespace cometune::cycle {

results::Results solve_steady_state(const model::Problem& problem, results::Solver& solver,
                                    const Request& request) {
  if (!problem.feedback && !request.search) {
    return solver.solve(problem).value();
  }
  SteadyIteration iteration(problem, solver, request);
  try {
    results::Results results = iteration.converge();
    if (request.search) {
      iteration.complete_search(results);
    } else if (results.converged) {
      iteration.require_in_range();
    }
    return with_report(std::move(results), iteration.report());
  } catch (const results::Unsettled& cause) {
    results::Results results = iteration.give_up(cause);
    return with_report(std::move(results), iteration.report());
  }
}

}  // namespace cometune::cycle
