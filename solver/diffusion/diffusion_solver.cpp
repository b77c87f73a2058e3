#include "cometune/solver/diffusion/diffusion_solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "cometune/base/error.hpp"
#include "cometune/base/stopwatch.hpp"
#include "cometune/solver/diffusion/corners.hpp"
#include "cometune/solver/diffusion/extrapolation.hpp"
#include "cometune/solver/diffusion/grid_sequence.hpp"

namespace cometune::diffusion {
namespace {

/// How much larger than the target of k the bound of the highest power may be: 1% for 100 pcm.
constexpr double power_per_k = 10;

/// Coarse grids can agree by chance. Pin cells are fine already, and their factors correct for
/// them.
int fewest_grids(const HomogenisedCore& core) {
  return core.is_mixed() ? 2 : 4;
}

/// Of all sections, each weighted by its share of the births or the absorptions. They have the same
/// random numbers, so their errors are taken to add.
double relative_noise(const HomogenisedCore& core, const results::Rates& rates) {
  const WholeCore& whole = core.whole();
  double sum = 0;
  for (int mesh = 0; mesh < std::ssize(rates.production); ++mesh) {
    double largest = 0;
    for (int slab = 0; slab < std::ssize(whole.slabs[whole.places[mesh].layer]); ++slab) {
      largest = std::max(largest, core.sections()[core.section_of(mesh, slab)]->relative_sigma);
    }
    sum += whole.problem.meshes[mesh].copies * largest *
           std::max(rates.production[mesh] / rates.balance.production, rates.absorption[mesh]);
  }
  return sum;
}

/// The powers of the slices that might have the highest. There are none if cells are homogenised,
/// since the pins' share of that noise is not known.
std::vector<double> candidates_for_peak(const HomogenisedCore& core, const results::Rates& rates) {
  std::vector<double> candidates;
  if (core.is_mixed()) {
    return candidates;
  }
  const results::Powers powers = powers_of(core.whole().problem, rates, nullptr);
  for (std::size_t slice = 0; slice < powers.slices.size(); ++slice) {
    if (powers.may_peak[slice]) {
      candidates.push_back(powers.slices[slice]);
    }
  }
  return candidates;
}

class Refinement {
 public:
  Refinement(const HomogenisedCore& core, const Settings& settings, Solution& solution)
      : core_(core), settings_(settings), solution_(solution), grids_(core, settings) {
    solution.scheme = grids_.scheme();
  }

  void run(results::Results& results) {
    if (settings_.cells) {
      solve_stated_grid(results);
    } else {
      refine(results);
    }
    results.powers = powers_of(results.problem, solution_.rates, nullptr);
    if (!results.converged) {
      settings_.context.reporter.warn(
          fmt::format("not converged: the flux still changed after {} iterations",
                      solution_.levels.back().effort.outer_iterations));
    }
  }

 private:
  GridAnswer solve_on(Resolution resolution, double tolerance, results::Results& results) {
    settings_.context.reporter.say(
        fmt::format("Solving on {} cells across a mesh", resolution.across));
    GridAnswer answer = grids_.solve(resolution, settings_.tolerance.value_or(tolerance));
    const Mode& mode = answer.mode;
    solution_.levels.push_back({resolution, cell_count(core_.whole(), resolution), mode.k,
                                mode.k_error, mode.flux_error, mode.effort});
    solution_.homogenising_seconds += mode.effort.equivalence_seconds;
    solution_.k_history = mode.k_history;
    results.converged = mode.converged;
    results.k = mode.k;
    results.k_sigma = mode.k * relative_noise(core_, answer.rates);
    return answer;
  }

  void solve_stated_grid(results::Results& results) {
    solution_.rates = solve_on(grids_.first(), usual_tolerance(settings_.target), results).rates;
  }

  void refine(results::Results& results) {
    solution_.target = settings_.target;
    grids_.require_affordable(grids_.first());
    solution_.corner_power = corner_power(core_);
    Extrapolation limit(*solution_.corner_power);
    double tolerance = usual_tolerance(settings_.target);
    // 1, 2, 3, 4, 6, 8, 12, …
    for (int fineness = 1;;
         fineness += std::max(1, static_cast<int>(std::bit_floor(1U * fineness)) / 2)) {
      const Resolution resolution = grids_.refined(fineness);
      if (fineness > 1 && !grids_.is_affordable(resolution)) {
        report_lack_of_memory(results);
        return;
      }
      GridAnswer answer = solve_on(resolution, tolerance, results);
      if (!results.converged) {
        solution_.rates = std::move(answer.rates);
        results.k_bound.reset();
        results.pin_bound.reset();
        return;
      }
      std::vector<double> powers = candidates_for_peak(core_, answer.rates);
      if (fineness == 1 && !powers.empty()) {
        try_another_start(powers, tolerance);
      }
      limit.add({fineness, answer.mode.k, answer.mode.k_error, answer.mode.flux_error,
                 std::move(answer.rates), std::move(powers)});
      tolerance = std::min(tolerance, settings_.target / limit.magnification());
      results.k = limit.k();
      solution_.rates = limit.rates();
      if (limit.count() < fewest_grids(core_)) {
        continue;
      }
      const bool is_fine = is_fine_enough(limit, results);
      if (settings_.grids && limit.count() >= *settings_.grids) {
        return;
      }
      if (!settings_.grids && is_fine) {
        report_excess_noise(results);
        return;
      }
    }
  }

  /// An iteration cannot see a second mode whose k is within its tolerance of the first, and keeps
  /// whatever share of that mode it started with. The answer from another start shows this.
  void try_another_start(const std::vector<double>& powers, double tolerance) {
    const GridAnswer other = grids_.solve_from_afar(settings_.tolerance.value_or(tolerance));
    solution_.levels.back().effort.seconds += other.mode.effort.seconds;
    const std::vector<double> others = candidates_for_peak(core_, other.rates);
    const double peak = std::ranges::max(powers);
    for (std::size_t index = 0; index < powers.size(); ++index) {
      start_error_ = std::max(start_error_, std::fabs(others[index] - powers[index]) / peak);
    }
    if (start_error_ > pin_target()) {
      settings_.context.reporter.warn(fmt::format(
          "parts of the core are nearly uncoupled and equally reactive, so k is right but their "
          "shares of the power are not known: another start changes them by {:.0f}% of the peak",
          100 * start_error_));
    }
  }

  /// Also sets the bounds. Finer grids do nothing for the noise of homogenising, or for the states.
  bool is_fine_enough(const Extrapolation& limit, results::Results& results) const {
    const std::optional<model::Blend>& blend = results.problem.blend;
    const double others =
        results::student_factor(least_batches) * results.k_sigma + (blend ? blend->k_error : 0);
    const double others_of_peak = start_error_ + (blend ? blend->power_error : 0);
    results.k_bound = limit.k_error() + others;
    const std::optional<double> peak_error =
        start_error_ <= pin_target() ? limit.peak_error() : std::nullopt;
    results.pin_bound = peak_error ? std::optional(*peak_error + others_of_peak) : std::nullopt;
    return limit.k_error() <= std::max(settings_.target - others, settings_.target / 4) &&
           peak_error.value_or(0) <= pin_target();
  }

  double pin_target() const {
    return power_per_k * std::max(settings_.target, results::usual_target);
  }

  /// The target is missed by the user's own choice if the histories were stated.
  void report_excess_noise(results::Results& results) const {
    const std::optional<model::Blend>& blend = results.problem.blend;
    if (results.k_bound > settings_.target && blend && !core_.is_mixed()) {
      results.misses_target = true;
      settings_.context.reporter.warn(
          "interpolating between the tabulated states keeps the bound above the target");
    } else if (results.k_bound > settings_.target) {
      results.misses_target = !results.problem.stated.histories;
      settings_.context.reporter.warn(
          "the noise of homogenising keeps the bound above the target; state more histories");
    }
  }

  void report_lack_of_memory(results::Results& results) const {
    results.misses_target = results.k_bound.value_or(HUGE_VAL) > settings_.target;
    if (results.misses_target) {
      settings_.context.reporter.warn(fmt::format(
          "the mesh's error is {}, and a finer grid does not fit in memory; state {} cells to "
          "accept this one",
          results.k_bound ? "above the target" : "not known",
          solution_.levels.back().resolution.across));
    }
  }

  const HomogenisedCore& core_;
  const Settings& settings_;
  Solution& solution_;
  GridSequence grids_;
  double start_error_ = 0;  ///< of the powers, over the highest
};

std::optional<int> stated_across(const Settings& settings, const model::Problem& problem) {
  if (!settings.cells) {
    return std::nullopt;
  }
  return Subdivision::possible(problem.types.front().shape, *settings.cells);
}

}  // namespace

DiffusionSolver::DiffusionSolver(Settings settings) : settings_(std::move(settings)) {
  for (const std::optional<int>& count : {settings_.cells, settings_.axial_cells}) {
    if (count && (*count < 1 || *count > most_cells)) {
      throw InputError(
          fmt::format("a number of cells must be from 1 to {}, not {}", most_cells, *count));
    }
  }
  if (!settings_.cells && settings_.tolerance > usual_tolerance(settings_.target)) {
    throw InputError(fmt::format("refining to that target needs a tolerance of at most {:g}",
                                 usual_tolerance(settings_.target)),
                     {"tolerance", "cells"});
  }
  if (settings_.axial_cells && !settings_.cells) {
    throw InputError("axial cells can be stated only beside those across a mesh", {"cells"});
  }
}

std::optional<results::Results> DiffusionSolver::solve(const model::Problem& problem) {
  const ThreadScope threads(settings_.context.threads);
  const Stopwatch clock;
  const HomogenisedCore core(problem, stated_across(settings_, problem), settings_.target,
                             settings_.context, sections_);
  solution_ = std::make_shared<Solution>();
  solution_->method = settings_.method;
  solution_->homogenised_across = core.is_mixed() ? core.cells().across() : 0;
  solution_->histories = core.new_histories();
  solution_->homogenising_seconds = clock.seconds();
  if (core.has_void()) {
    settings_.context.reporter.warn(
        "neutrons stream through a void or a thin gas, which diffusion cannot describe; check k "
        "by transport");
  }

  results::Results results{.problem = problem,
                           .rates = solution_->rates,
                           .origin = {.device = settings_.context.device->info().name},
                           .section = solution_,
                           .approximation = settings_.method == Method::sp3 ? "SP3" : "diffusion"};
  Refinement(core, settings_, *solution_).run(results);
  solution_->seconds = clock.seconds();
  return results;
}

std::optional<results::Estimate> DiffusionSolver::estimate(const model::Problem& problem) {
  const ThreadScope threads(settings_.context.threads);
  const HomogenisedCore core(problem, stated_across(settings_, problem), settings_.target,
                             settings_.context, sections_);
  const GridAnswer answer = GridSequence(core, settings_)
                                .solve_from(last_estimate_, usual_tolerance(settings_.target) / 10);
  if (!answer.mode.converged) {
    throw results::Unsettled(
        fmt::format("not converged: the flux still changed after {} iterations",
                    answer.mode.effort.outer_iterations));
  }
  return results::estimate_of(problem, answer.mode.k,
                              answer.mode.k * relative_noise(core, answer.rates), answer.rates);
}

std::vector<kernels::Task> DiffusionSolver::tasks(model::Problem problem) {
  // The temperatures change no kernel's shape.
  problem.feedback.reset();
  const ThreadScope threads(settings_.context.threads);
  const HomogenisedCore core(problem, stated_across(settings_, problem), settings_.target,
                             settings_.context, sections_);
  const GridSequence grids(core, settings_);
  return grids.tasks(grids.first());
}

}  // namespace cometune::diffusion
