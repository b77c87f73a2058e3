#include "cometune/solver/core/core_solver.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <future>
#include <numeric>
#include <utility>

#include "cometune/kernels/error.hpp"
#include "cometune/solver/core/arnoldi.hpp"
#include "cometune/solver/core/convergence_progress.hpp"
#include "cometune/solver/core/operators.hpp"
#include "cometune/solver/core/parts/gathering.hpp"
#include "cometune/solver/core/power.hpp"
#include "cometune/solver/core/power_uncertainty.hpp"
#include "cometune/solver/core/two_level.hpp"
#include "cometune/solver/core/uncertainty.hpp"

namespace cometune::core {
namespace {

using Clock = std::chrono::steady_clock;
using kernels::Direction;

/// An iteration may stray this far past the library's span on its way; an answer may not.
constexpr double straying = 0.03;

/// A smaller core is crossed in so few sweeps that a coarse problem saves nothing.
constexpr std::size_t fewest_meshes_for_boxes = 1000;

KLimits limits_of(const Responses& responses) {
  KLimits limits{0, Distance::unknown};
  for (const response::Response* response : responses) {
    limits.lowest = std::max(limits.lowest, (1 - straying) * response->grid.lowest);
    limits.highest = std::min(limits.highest, (1 + straying) * response->grid.highest);
  }
  COMETUNE_ASSERT(limits.lowest < limits.highest);
  return limits;
}

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// The steps of one solve.
class CoreSolver {
 public:
  CoreSolver(const Part& part, const Responses& responses, const SolveSettings& settings)
      : part_(part),
        responses_(responses),
        settings_(settings),
        basis_(part.problem()),
        limits_(limits_of(responses)),
        vectors_(settings.device, settings.scheme.numbers(), &part.team()),
        operators_(vectors_, part, responses, settings) {}

  Solution run(double k) {
    const std::shared_ptr<const Restart> start = dealt(part_, settings_.start);
    solution_.steps.planning = lap();
    // Fresh memory is slow to touch, so the host makes room for the answer while the device works.
    std::future<std::vector<float>> room = std::async(
        std::launch::async, [this] { return std::vector<float>(operators_.sweep->x_size()); });
    solve_low_order(k, start.get());
    corrector_.emplace(vectors_, *low_, *operators_.meter, basis_, Direction::forward);
    low_modes_ = shared_with_all(part_, low_->state());
    std::future<std::vector<double>> sensitivities = std::async(std::launch::async, [this] {
      return k_sensitivities(part_, operators_.low_job.workload, low_modes_);
    });
    solution_.steps.low_order = lap();

    part_.team().clocks = {};
    const Method method = settings_.scheme.method;
    Mode mode = find_mode(method, start.get());
    if (mode.ending == Ending::stalled && (method != Method::arnoldi || start)) {
      settings_.reporter.warn(
          fmt::format("the {} method stalled; falling back to arnoldi", solution_.method));
      mode = find_mode(Method::arnoldi, nullptr);
    }
    solution_.steps.iteration = lap();
    const ranks::Clocks clocks = part_.team().clocks;

    report(mode, sensitivities.get());
    solution_.restart = restart_of(mode, std::move(low_modes_), room.get());
    solution_.steps.results = lap();
    if (solution_.converged() && settings_.adjoint) {
      solution_.adjoint = find_adjoint(mode.k);
      solution_.steps.adjoint = lap();
    }
    if (solution_.converged() && settings_.power_sigma && low_->solved()) {
      solution_.noise = power_noise(vectors_, part_, responses_, operators_, *corrector_, mode);
      solution_.steps.power_sigma = lap();
    }
    gather_results(part_, solution_);
    solution_.ranks = gather_reports(part_, settings_, solution_, clocks);
    return std::move(solution_);
  }

 private:
  double lap() { return seconds_since(std::exchange(lap_start_, Clock::now())); }

  /// One neutron through every face in every group.
  Vector flat_currents(const response::Basis& basis) {
    Vector currents = vectors_.zeros(std::ssize(part_.meshes()) * basis.mesh_size());
    vectors_.copy_runs(vectors_.upload(std::vector{1.0}), currents,
                       {currents.size / basis.functions(), 1, 0, basis.functions()});
    return currents;
  }

  void solve_low_order(double k, const Restart* earlier) {
    Mode mode{.k = k};
    Vector adjoint;
    if (earlier != nullptr) {
      mode = {earlier->low.k, vectors_.upload(earlier->low.forward), earlier->low.gap};
      adjoint = vectors_.upload(earlier->low.adjoint);
    } else {
      mode.currents = flat_currents(basis_.low_order());
      adjoint = vectors_.copy_of(mode.currents);
    }
    std::optional<Boxes> boxes;
    if (settings_.scheme.method == Method::two_level &&
        part_.problem().meshes.size() >= fewest_meshes_for_boxes) {
      boxes.emplace(part_);
    }
    low_.emplace(vectors_, *operators_.low_sweep, limits_, std::move(mode), std::move(adjoint),
                 boxes);
  }

  Mode start_of(Method method, const Restart* earlier) {
    Mode mode{.k = low_->k(), .gap = low_->gap()};
    if (earlier != nullptr) {
      mode.k *= earlier->k / earlier->low.k;
      mode.currents = vectors_.upload(
          carried_over(*earlier, part_.problem(), vectors_.download(low_->forward())));
    } else if (method == Method::chebyshev || method == Method::power) {
      // As in the thesis.
      mode.currents = flat_currents(basis_);
    } else {
      mode.currents = corrector_->raised(low_->forward());
    }
    ConvergenceProgress progress(settings_.criteria, settings_.reporter.start("Solving"));
    mode.checkpoint = [this, progress](const Mode& now) mutable {
      progress.update(now.distance);
      if (settings_.checkpoints) {
        keep(now);
      }
    };
    return mode;
  }

  /// Runs one method. A mode other than the fundamental is a stall.
  Mode find_mode(Method method, const Restart* earlier) {
    solution_.method = method_names()[static_cast<int>(method)];
    Mode mode = start_of(method, earlier);
    if (method != Method::two_level) {
      iterate_and_check(method, mode);
    } else if (low_->solved()) {
      solve_by_two_levels(vectors_, *operators_.sweep, operators_.fast.get(), *corrector_, limits_,
                          settings_.criteria, mode);
    }
    solution_.rates = operators_.meter->measure(mode.currents, limits_.clamp(mode.k));
    if (mode.ending == Ending::converged && !is_fundamental(part_, solution_.rates)) {
      mode.ending = Ending::stalled;
    }
    return mode;
  }

  /// These methods judge their error roughly, so they go on until the corrector agrees.
  void iterate_and_check(Method method, Mode& mode) {
    TabulatedOperator& sweep = *operators_.sweep;
    const Criteria& wanted = settings_.criteria;
    const std::int64_t last_application = sweep.applications() + wanted.most_applications;
    for (Criteria criteria = wanted;;) {
      if (method == Method::arnoldi) {
        solve_by_arnoldi(vectors_, sweep, Direction::forward, limits_, criteria, mode);
      } else {
        solve_by_power_iteration(vectors_, sweep, *operators_.meter,
                                 {method == Method::chebyshev, settings_.inner}, limits_, criteria,
                                 mode);
      }
      if (mode.ending != Ending::converged || !low_->solved()) {
        return;
      }
      const double claimed = mode.distance.worst_error();
      estimate_errors(vectors_, sweep, *corrector_, mode);
      if (wanted.met_by(mode.distance)) {
        return;
      }
      criteria.tolerance = 0.5 * claimed * wanted.tolerance / mode.distance.worst_error();
      criteria.most_applications = last_application - sweep.applications();
      if (criteria.most_applications < 1) {
        mode.ending = Ending::out_of_applications;
        return;
      }
    }
  }

  Adjoint find_adjoint(double k) {
    TabulatedOperator& sweep = *operators_.sweep;
    const std::int64_t before = sweep.applications();
    Corrector corrector(vectors_, *low_, *operators_.meter, basis_, Direction::transposed);
    Mode mode{.k = k, .currents = corrector.raised(low_->adjoint()), .gap = low_->gap()};
    if (low_->solved()) {
      solve_by_two_levels(vectors_, sweep, nullptr, corrector, limits_, settings_.criteria, mode);
    }
    if (mode.ending == Ending::stalled) {
      mode = {.k = k, .currents = corrector.raised(low_->adjoint()), .gap = low_->gap()};
      solve_by_arnoldi(vectors_, sweep, Direction::transposed, limits_, settings_.criteria, mode);
    }
    if (mode.ending != Ending::converged) {
      settings_.reporter.warn("the adjoint solution did not converge");
      solution_.ending = mode.ending == Ending::out_of_limits ? Ending::stalled : mode.ending;
    }
    return {mode.k, operators_.meter->importance(mode.currents, solution_.rates),
            sweep.applications() - before};
  }

  void report(Mode& mode, const std::vector<double>& sensitivities) {
    solution_.k = mode.k;
    solution_.k_variances =
        k_variances(part_, sensitivities, operators_.low_tables, responses_, mode.k);
    const double variance = std::reduce(solution_.k_variances.begin(), solution_.k_variances.end());
    solution_.k_sigma = std::hypot(std::sqrt(variance), interpolation_sigma(responses_, mode.k));
    solution_.ending = mode.ending;
    solution_.distance = mode.distance;
    if (mode.distance.powers_error == 0) {
      solution_.distance.powers_error = mode.distance.currents_error;
    }
    solution_.history = std::move(mode.history);
    solution_.precision = precision_names()[static_cast<int>(operators_.precision)];
    solution_.kernels = operators_.kernels;
    solution_.fast_applications = operators_.fast ? operators_.fast->applications() : 0;
    solution_.applications = operators_.sweep->applications() + solution_.fast_applications;
    solution_.low_order_applications = operators_.low_sweep->applications();
  }

  /// Only the lead gets the currents.
  Restart restart_of(const Mode& mode, LowOrderState low_modes, std::vector<float> room = {}) {
    const Vector scaled = vectors_.copy_of(mode.currents);
    corrector_->normalise(scaled);
    return {digest_of(part_.problem()), mode.k,
            gathered(part_, vectors_.download_floats(scaled, std::move(room))),
            std::move(low_modes)};
  }

  void keep(const Mode& mode) {
    // The ranks' clocks differ, and all must decide alike.
    if (part_.team().largest(seconds_since(last_checkpoint_)) < settings_.checkpoints->seconds) {
      return;
    }
    std::optional<Restart> made;
    try {
      made = restart_of(mode, low_modes_);
      if (part_.team().leads()) {
        write_restart(settings_.checkpoints->file, part_.problem(), *made);
      }
    } catch (const Failure& error) {
      // The other ranks would wait for ever for the share of one that could not make it.
      if (!made && !part_.is_whole()) {
        throw;
      }
      settings_.reporter.warn(fmt::format("no checkpoint was written: {}", error.what()));
    }
    last_checkpoint_ = Clock::now();
  }

  Clock::time_point lap_start_ = Clock::now();
  Clock::time_point last_checkpoint_ = lap_start_;
  const Part& part_;
  const Responses& responses_;
  const SolveSettings& settings_;
  response::Basis basis_;
  KLimits limits_;
  Vectors vectors_;
  Operators operators_;
  std::optional<LowOrderProblem> low_;
  LowOrderState low_modes_;  ///< of the whole core
  std::optional<Corrector> corrector_;
  Solution solution_;
};

}  // namespace

Solution solve_core(const Part& part, const Responses& responses, const SolveSettings& settings,
                    double k) {
  return CoreSolver(part, responses, settings).run(k);
}

Solution solve_core(const model::Problem& problem, const response::Library& library,
                    const SolveSettings& settings, double k) {
  return solve_core(Part(problem), responses_of(library), settings, k);
}

}  // namespace cometune::core
