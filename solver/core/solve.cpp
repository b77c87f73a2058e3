#include "cometune/solver/core/solve.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cometune/kernels/error.hpp"
#include "cometune/ranks/devices.hpp"
#include "cometune/solver/core/core_solver.hpp"
#include "cometune/solver/core/memory.hpp"
#include "cometune/solver/core/parts/shared_library.hpp"
#include "cometune/solver/core/uncertainty.hpp"
#include "cometune/solver/response/stopwatch.hpp"

namespace cometune::core {
namespace {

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
Solution solve_in_span(const Part& part, SharedLibrary& library, SolveSettings settings, double k,
                       double& seconds) {
  for (int attempt = 0; attempt < most_libraries; ++attempt) {
    Solution solution;
    {
      const response::Stopwatch stopwatch(seconds);
      solution = solve_core(part, library.responses(), settings, k);
    }
    k = solution.k;
    const auto serves = [&](const response::Response* response) {
      return response->grid.covers(k);
    };
    const bool k_is_known = solution.converged() || solution.ending == Ending::out_of_limits;
    if (!k_is_known || std::ranges::all_of(library.responses(), serves)) {
      return solution;
    }
    settings.reporter.say(fmt::format("k is near {:.3f}, outside the span of the responses", k));
    library.cover(k, 0);
    // Only a poor low-order problem misleads it twice.
    if (attempt > 0 && settings.scheme.method == Method::two_level) {
      settings.reporter.say("The low-order k misleads the two-level method; changing to arnoldi");
      settings.scheme.method = Method::arnoldi;
      if (settings.scheme.precision == Precision::mixed) {
        settings.scheme.precision = Precision::full;
      }
    }
  }
  throw Failure(fmt::format("k did not settle in the span of any of {} libraries; {}",
                            most_libraries, remedy_for_no_mode(part.problem())));
}

/// A short expansion can turn the current negative where few neutrons arrive. What is too small to
/// show in a printed k or power is let pass.
bool has_negative_rates(const model::Problem& problem, const Rates& rates) {
  constexpr double least_leakage = -1e-6;
  constexpr double least_power = -1e-4;
  std::vector<double> pins;
  const double* slices = rates.fissions.data();
  const double* end = slices + rates.fissions.size();
  // Only the lead rank has the fissions of the whole core.
  for (auto mesh = problem.meshes.begin(); slices < end; ++mesh) {
    slices = problem.types[mesh->type].slicing().append_pin_sums(slices, pins);
  }
  const double mean = std::reduce(pins.begin(), pins.end()) / static_cast<double>(pins.size());
  return rates.balance.leakage < least_leakage ||
         std::ranges::any_of(pins, [&](double rate) { return rate < least_power * mean; });
}

}  // namespace

std::string remedy_for_no_mode(const model::Problem& problem) {
  // So few neutrons leave by the ends of such a mesh that noise can outweigh them.
  constexpr double slender = 20;
  const model::MeshType& tallest = *std::ranges::max_element(
      problem.types, {}, [](const model::MeshType& type) { return type.shape.height; });
  const double slenderness = tallest.shape.height / tallest.shape.pitch;
  if (slenderness < slender) {
    return "raise the histories or the orders";
  }
  return fmt::format(
      "raise the histories or the orders. The mesh '{}' is {:.0f} times as tall as wide: unless it "
      "is void, give its layer more `meshes`",
      tallest.name, slenderness);
}

void require_memory(const Part& part, const SolveSettings& settings) {
  MemoryNeed need;
  const std::vector<MemoryNeed> needs = part.team().each(estimate_memory(part, settings.scheme));
  for (const int rank : part.team().machine()) {
    need.library += needs[rank].library;
  }
  for (const int rank : ranks::sharing_device(part.team(), settings.device->info())) {
    need.operators += needs[rank].operators;
    need.vectors += needs[rank].vectors;
  }
  require_room(need, settings.device->info(), static_cast<double>(settings.device->free_bytes()),
               static_cast<double>(kernels::open_device("cpu")->free_bytes()));
}

Solution solve(const Part& part, SolveSettings settings) {
  const model::Problem& problem = part.problem();
  if (settings.target_sigma || settings.power_sigma) {
    model::require_geometry(problem, "finding a σ");
  }
  require_memory(part, settings);
  if (part.team().leads()) {
    resume(problem, settings);
  }
  SharedLibrary library(problem, part.holders(), settings.cache, *settings.device, part.team(),
                        settings.reporter);
  double seconds = 0;
  Solution solution = solve_in_span(part, library, settings, library.prepare(), seconds);
  while (settings.target_sigma && solution.converged() &&
         solution.k_sigma > *settings.target_sigma) {
    settings.reporter.say(fmt::format("k = {:.6f} ± {:.1f} pcm; adding histories", solution.k,
                                      1e5 * solution.k_sigma));
    library.raise_histories(histories_for(*settings.target_sigma, solution, library.responses()));
    library.cover(solution.k, 0);
    settings.start = std::make_shared<const Restart>(std::move(solution.restart));
    solution = solve_in_span(part, library, settings, solution.k, seconds);
  }
  if (solution.converged() && has_negative_rates(problem, solution.rates)) {
    solution.ending = Ending::negative;
  }
  solution.solve_seconds = seconds;
  solution.library = library.work();
  for (std::size_t type = 0; type < problem.types.size(); ++type) {
    const response::Response& response = *library.responses()[type];
    solution.responses.push_back({library.files()[type].string(), response.histories,
                                  response.grid.lowest, response.grid.highest});
  }
  return solution;
}

}  // namespace cometune::core
