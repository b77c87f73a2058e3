#include "cometune/solver/core/solve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cometune/kernels/error.hpp"
#include "cometune/solver/core/core_solver.hpp"
#include "cometune/solver/core/memory.hpp"
#include "cometune/solver/core/uncertainty.hpp"
#include "cometune/solver/response/stopwatch.hpp"
#include "cometune/solver/transport/pilot.hpp"

namespace cometune::core {
namespace {

/// How far off a pilot run's k may be. Within it, a stored response is tried before a new one.
constexpr double pilot_doubt = 0.02;

constexpr int most_libraries = 6;

void resume(const model::Problem& problem, SolveSettings& settings) {
  std::error_code unreadable;
  if (!settings.checkpoints || !exists(settings.checkpoints->file, unreadable)) {
    return;
  }
  const std::filesystem::path& file = settings.checkpoints->file;
  try {
    Restart kept = read_restart(file, problem);
    if (kept.problem != digest_of(problem)) {
      throw Failure(fmt::format("{} is from another problem", file.string()));
    }
    settings.start = std::make_shared<const Restart>(std::move(kept));
    settings.reporter.say(fmt::format("Resuming from {}", file.string()));
  } catch (const Failure& error) {
    settings.reporter.warn(fmt::format("passing over the checkpoint: {}", error.what()));
  }
}

/// Solves, with new responses if k turns out to lie outside the span of the present ones.
Solution solve_in_span(const model::Problem& problem, response::LibraryCache& cache,
                       const SolveSettings& settings, double k, double& seconds) {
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
      return solution;
    }
    settings.reporter.say(fmt::format("k is near {:.3f}, outside the span of the responses", k));
    cache.cover(k, 0);
  }
  throw Failure(fmt::format(
      "k did not settle in the span of any of {} libraries; raise the histories or the orders",
      most_libraries));
}

}  // namespace

double prepare_library(const model::Problem& problem, response::LibraryCache& cache) {
  if (problem.has_outside_responses()) {
    return cache.load_outside();
  }
  const double k = transport::pilot_core(problem).k;
  cache.cover(k, pilot_doubt);
  return k;
}

void require_memory(const model::Problem& problem, const SolveSettings& settings) {
  require_room(estimate_memory(problem, settings.scheme), settings.device->info(),
               static_cast<double>(settings.device->free_bytes()),
               static_cast<double>(kernels::open_device("cpu")->free_bytes()));
}

Solution solve(const model::Problem& problem, SolveSettings settings) {
  if (settings.target_sigma || settings.power_sigma) {
    model::require_geometry(problem, "finding a σ");
  }
  require_memory(problem, settings);
  resume(problem, settings);
  response::LibraryCache cache(problem, settings.cache, *settings.device, settings.reporter);
  double seconds = 0;
  Solution solution =
      solve_in_span(problem, cache, settings, prepare_library(problem, cache), seconds);
  while (settings.target_sigma && solution.converged() &&
         solution.k_sigma > *settings.target_sigma) {
    settings.reporter.say(fmt::format("k = {:.6f} ± {:.1f} pcm; adding histories", solution.k,
                                      1e5 * solution.k_sigma));
    cache.raise_histories(histories_for(*settings.target_sigma, solution, cache.library()));
    cache.cover(solution.k, 0);
    settings.start = std::make_shared<const Restart>(std::move(solution.restart));
    solution = solve_in_span(problem, cache, settings, solution.k, seconds);
  }
  solution.solve_seconds = seconds;
  solution.library = cache.work();
  for (std::size_t type = 0; type < problem.types.size(); ++type) {
    const response::Response& response = cache.library()[type];
    solution.responses.push_back({cache.files()[type].string(), response.histories,
                                  response.grid.lowest, response.grid.highest});
  }
  return solution;
}

}  // namespace cometune::core
