#include "cometune/solver/core/core_solver.hpp"

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <future>
#include <numeric>
#include <utility>

#include "cometune/kernels/error.hpp"
#include "cometune/solver/core/arnoldi.hpp"
#include "cometune/solver/core/checkpointer.hpp"
#include "cometune/solver/core/convergence_progress.hpp"
#include "cometune/solver/core/fundamental_mode.hpp"
#include "cometune/solver/core/mode_check.hpp"
#include "cometune/solver/core/operators.hpp"
#include "cometune/solver/core/parts/gathering.hpp"
#include "cometune/solver/core/power.hpp"
#include "cometune/solver/core/power_uncertainty.hpp"
#include "cometune/solver/core/two_level.hpp"
#include "cometune/solver/core/uncertainty.hpp"
#include "cometune/solver/transport/parallel_for.hpp"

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
    std::future<std::vector<float>> room =
        transport::in_background([this] { return std::vector<float>(operators_.sweep->x_size()); });
    const Method method = settings_.scheme.method;
    solve_low_order(
        start ? start->low.k : k,
        method == Method::two_level && part_.problem().meshes.size() >= fewest_meshes_for_boxes);
    solution_.steps.low_order = lap();

    part_.team().clocks = {};
    Mode mode = find_mode(method, start_of(method, start.get()));
    if (mode.ending == Ending::stalled) {
      mode = fall_back();
    }
    solution_.steps.iteration = lap();
    const ranks::Clocks clocks = part_.team().clocks;

    const bool low_order_serves = corrector_->suits(mode.currents);
    report(mode);
    solution_.restart = restart_of(mode, std::move(low_modes_), room.get());
    solution_.steps.results = lap();
    if (solution_.converged() && !low_order_serves) {
      finish_without_low_order(mode);
      solution_.steps.adjoint = lap();
    } else if (solution_.converged()) {
      finish(mode);
    }
    gather_results(part_, solution_);
    solution_.ranks = gather_reports(part_, settings_, solution_, clocks);
    return std::move(solution_);
  }

 private:
  double lap() {
    const Clock::time_point start = std::exchange(lap_start_, Clock::now());
    return std::chrono::duration<double>(lap_start_ - start).count();
  }

  /// Always from flat currents: earlier modes may hold next to nothing of the new fundamental one.
  void solve_low_order(double k, bool with_boxes) {
    const std::optional<Boxes> boxes = with_boxes ? std::optional<Boxes>(part_) : std::nullopt;
    low_.emplace(vectors_, *operators_.low_sweep, limits_,
                 Mode{.k = k, .currents = flat_currents(vectors_, part_, basis_.low_order())},
                 boxes);
    corrector_.emplace(vectors_, *low_, *operators_.meter, basis_, Direction::forward);
    // Waits for any thread that still reads the modes.
    sensitivities_ = {};
    low_modes_ = shared_with_all(part_, low_->state());
    sensitivities_ = transport::in_background(
        [this] { return k_sensitivities(part_, operators_.low_job.workload, low_modes_); });
  }

  Mode flat_start(double k) {
    return {.k = k, .currents = flat_currents(vectors_, part_, basis_), .gap = low_->gap()};
  }

  Mode start_of(Method method, const Restart* earlier) {
    // As in the thesis.
    if (earlier == nullptr && (method == Method::chebyshev || method == Method::power)) {
      return flat_start(low_->k());
    }
    Mode mode{.k = low_->k(), .gap = low_->gap()};
    if (earlier != nullptr) {
      mode.k *= earlier->k / earlier->low.k;
      mode.currents = vectors_.upload(
          carried_over(*earlier, part_.problem(), vectors_.download(low_->forward())));
    } else {
      mode.currents = corrector_->raised(low_->forward());
    }
    return mode;
  }

  /// Runs one method. A mode other than the fundamental is a stall.
  Mode find_mode(Method method, Mode mode) {
    solution_.method = method_names()[static_cast<int>(method)];
    ConvergenceProgress progress(settings_.criteria, settings_.reporter.start("Solving"));
    mode.checkpoint = [this, progress](const Mode& now) mutable {
      progress.update(now.distance);
      checkpointer_.keep_if_due([&] { return restart_of(now, low_modes_); });
    };
    if (method != Method::two_level) {
      iterate_and_check(method, mode);
    } else if (low_->solved()) {
      solve_by_two_levels(vectors_, *operators_.sweep, operators_.fast.get(), *corrector_, limits_,
                          settings_.criteria, mode);
    }
    solution_.rates = check_.settle(mode, [&](const Criteria& criteria) {
      TabulatedOperator& sweep = *operators_.sweep;
      if (method == Method::two_level) {
        solve_by_two_levels(vectors_, sweep, nullptr, *corrector_, limits_, criteria, mode);
      } else {
        solve_by_arnoldi(vectors_, sweep, Direction::forward, limits_, criteria, mode);
      }
    });
    return mode;
  }

  /// Trusts no cheaper problem's mode, since any of them may have led the method astray.
  Mode fall_back() {
    settings_.reporter.warn(fmt::format(
        "the {} method stalled or found a higher mode; falling back to arnoldi from flat currents",
        solution_.method));
    if (low_->has_coarse_problem()) {
      solve_low_order(low_->k(), false);
    }
    return find_mode(Method::arnoldi, flat_start(low_->k()));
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
      if (mode.ending != Ending::converged || !corrector_->suits(mode.currents)) {
        return;
      }
      const double claimed = mode.distance.worst_error();
      estimate_errors(vectors_, sweep, *corrector_, mode);
      if (wanted.ended_by(mode.distance)) {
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

  /// The extras that were asked for.
  void finish(const Mode& mode) {
    if (settings_.adjoint) {
      find_adjoint(mode.k, true);
      solution_.steps.adjoint = lap();
    }
    if (settings_.power_sigma) {
      solution_.noise = power_noise(vectors_, part_, responses_, operators_, *corrector_, mode);
      solution_.steps.power_sigma = lap();
    }
  }

  /// The σ of k must then weigh the noise by the full-order modes.
  void finish_without_low_order(const Mode& mode) {
    const Mode adjoint = find_adjoint(mode.k, false);
    const LowOrderState modes{.forward = vectors_.download(corrector_->lowered(mode.currents)),
                              .adjoint = vectors_.download(corrector_->lowered(adjoint.currents))};
    report_sigma(
        k_sensitivities(part_, operators_.low_job.workload, shared_with_all(part_, modes)));
    if (settings_.power_sigma) {
      settings_.reporter.warn(
          "the powers have no σ: the low-order mode does not resemble the answer. That happens "
          "when loosely coupled parts of a core have nearly the same k");
    }
  }

  Mode find_adjoint(double k, bool low_order_serves) {
    TabulatedOperator& sweep = *operators_.sweep;
    const std::int64_t before = sweep.applications();
    // Between loosely coupled parts the importance settles as slowly as the power.
    const bool is_loose = check_.found_loose_parts();
    Mode mode;
    if (low_order_serves && !is_loose) {
      Corrector corrector(vectors_, *low_, *operators_.meter, basis_, Direction::transposed);
      mode = {.k = k, .currents = corrector.raised(low_->adjoint()), .gap = low_->gap()};
      solve_by_two_levels(vectors_, sweep, nullptr, corrector, limits_, settings_.criteria, mode);
    }
    if (mode.ending == Ending::stalled) {
      mode = flat_start(k);
      solve_by_arnoldi(vectors_, sweep, Direction::transposed, limits_,
                       is_loose ? check_.finest_criteria() : settings_.criteria, mode);
    }
    if (mode.ending != Ending::converged) {
      settings_.reporter.warn("the adjoint solution did not converge");
      solution_.ending = mode.ending == Ending::out_of_limits ? Ending::stalled : mode.ending;
    }
    if (settings_.adjoint) {
      solution_.adjoint = {mode.k, operators_.meter->importance(mode.currents, solution_.rates),
                           sweep.applications() - before};
    }
    return mode;
  }

  void report_sigma(const std::vector<double>& sensitivities) {
    const double k = solution_.k;
    solution_.k_variances = k_variances(part_, sensitivities, operators_.low_tables, responses_, k);
    const double variance = std::reduce(solution_.k_variances.begin(), solution_.k_variances.end());
    solution_.k_sigma = std::hypot(std::sqrt(variance), interpolation_sigma(responses_, k));
  }

  void report(Mode& mode) {
    solution_.k = mode.k;
    report_sigma(sensitivities_.get());
    solution_.ending = mode.ending;
    solution_.distance = mode.distance;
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

  Clock::time_point lap_start_ = Clock::now();
  const Part& part_;
  const Responses& responses_;
  const SolveSettings& settings_;
  Checkpointer checkpointer_{part_, settings_};
  response::Basis basis_;
  KLimits limits_;
  Vectors vectors_;
  Operators operators_;
  ModeCheck check_{vectors_, part_, responses_, operators_, settings_, limits_};
  std::optional<LowOrderProblem> low_;
  LowOrderState low_modes_;  ///< of the whole core
  std::future<std::vector<double>> sensitivities_;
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
