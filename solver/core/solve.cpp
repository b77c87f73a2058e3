#include "cometune/solver/core/solve.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cometune/kernels/error.hpp"
#include "cometune/solver/core/core_solver.hpp"
#include "cometune/solver/response/stopwatch.hpp"
#include "cometune/solver/transport/pilot.hpp"

namespace cometune::core {
namespace {

/// How far off a pilot run's k may be. Within it, a stored response is tried before a new one.
constexpr double pilot_doubt = 0.02;

constexpr int most_libraries = 6;

}  // namespace

double prepare_library(const model::Problem& problem, response::LibraryCache& cache) {
  const double k = transport::pilot_core(problem).k;
  cache.cover(k, pilot_doubt);
  return k;
}

Solution solve(const model::Problem& problem, const SolveSettings& settings) {
  response::LibraryCache cache(problem, settings.cache, *settings.device, settings.reporter);
  double k = prepare_library(problem, cache);
  double seconds = 0;
  for (int attempt = 0; attempt < most_libraries; ++attempt) {
    Solution solution;
    {
      const response::Stopwatch stopwatch(seconds);
      solution = solve_core(problem, cache.library(), settings, k);
    }
    k = solution.k;
    const auto serves = [&](const response::Response& response) { return response.grid.covers(k); };
    const bool k_is_known = solution.converged() || solution.ending == Ending::out_of_limits;
    if (!k_is_known || std::ranges::all_of(cache.library(), serves)) {
      solution.solve_seconds = seconds;
      solution.library = cache.work();
      solution.library_files.assign(cache.files().begin(), cache.files().end());
      return solution;
    }
    settings.reporter.say(fmt::format("k is near {:.3f}, outside the span of the responses", k));
    cache.cover(k, 0);
  }
  throw Failure(fmt::format(
      "k did not settle in the span of any of {} libraries; raise the histories or the orders",
      most_libraries));
}

}  // namespace cometune::core
