#include "cometune/solver/core/core_solver.hpp"

#include <fmt/core.h>

#include <cmath>

#include "cometune/kernels/error.hpp"
#include "cometune/kernels/registry.hpp"
#include "cometune/solver/core/arnoldi.hpp"
#include "cometune/solver/core/front_end.hpp"
#include "cometune/solver/core/power.hpp"
#include "cometune/solver/core/two_level.hpp"
#include "cometune/solver/core/uncertainty.hpp"

namespace cometune::core {
namespace {

/// An iteration may stray this far past the library's span on its way; an answer may not.
constexpr double straying = 0.03;

KLimits limits_of(const response::Library& library) {
  KLimits limits{0, Distance::unknown};
  for (const response::Response& response : library) {
    limits.lowest = std::max(limits.lowest, (1 - straying) * response.grid.lowest);
    limits.highest = std::min(limits.highest, (1 + straying) * response.grid.highest);
  }
  COMETUNE_ASSERT(limits.lowest < limits.highest);
  return limits;
}

std::vector<double> low_order_currents(const response::Basis& basis,
                                       const response::Response& response) {
  const response::MirrorSplit full(basis, response.mirrors);
  const response::MirrorSplit low(basis.low_order(), response.mirrors);
  std::vector<double> corners(response.grid.size() * low.entries());
  for (int node = 0; node < response.grid.size(); ++node) {
    response::extract_corners(full, low, &response.currents[node * full.entries()],
                              &corners[node * low.entries()]);
  }
  return corners;
}

/// One solve: the operators on the device, and the steps that use them.
class CoreSolver {
 public:
  CoreSolver(const model::Problem& problem, const response::Library& library,
             const SolveSettings& settings)
      : problem_(problem),
        library_(library),
        settings_(settings),
        basis_(problem),
        limits_(limits_of(library)),
        vectors_(settings.device, settings.precision),
        meter_(vectors_, problem, library) {
    std::vector<Table> tables;
    corners_.reserve(library.size());
    for (const response::Response& response : library) {
      tables.push_back({response.grid, response.currents});
      corners_.push_back(low_order_currents(basis_, response));
      low_tables_.push_back({response.grid, corners_.back()});
    }
    std::vector<kernels::Workload> workloads = sweep_workloads(problem, settings.method);
    sweep_ = make_sweep(std::move(workloads[0]), tables, "Kernel", solution_.kernel);
    low_sweep_ = make_sweep(std::move(workloads[1]), low_tables_, "Low-order kernel",
                            solution_.low_order_kernel);
  }

  Solution run(double k) {
    const Vector flat = vectors_.upload(flat_currents(problem_, basis_.low_order()));
    LowOrderProblem low(vectors_, *low_sweep_, limits_, k, flat);
    Mode mode = iterate(settings_.method, low);
    if (settings_.method != Method::arnoldi && mode.ending == Ending::stalled) {
      settings_.reporter.warn(
          fmt::format("the {} method stalled; falling back to arnoldi", solution_.method));
      mode = iterate(Method::arnoldi, low);
    }

    solution_.k = mode.k;
    solution_.k_sigma = std::hypot(statistical_sigma(low_sweep_->workload(), low_tables_, library_,
                                                     vectors_.download(low.forward()),
                                                     vectors_.download(low.adjoint()), mode.k),
                                   interpolation_sigma(library_, mode.k));
    solution_.ending = mode.ending;
    solution_.distance = mode.distance;
    solution_.history = std::move(mode.history);
    solution_.applications = sweep_->applications();
    solution_.low_order_applications = low_sweep_->applications();
    return std::move(solution_);
  }

 private:
  std::unique_ptr<TabulatedOperator> make_sweep(kernels::Workload workload,
                                                const std::vector<Table>& tables,
                                                std::string_view label, KernelChoice& record) {
    const kernels::Request request(std::move(workload), settings_.device,
                                   accuracy_of(settings_.precision));
    const profiles::Choice choice = profiles::choose_kernel(request, settings_.cache);
    for (const std::string& warning : choice.warnings) {
      settings_.reporter.warn(warning);
    }
    record = {choice.candidate.variant->info().name, kernels::describe(request, choice.candidate),
              choice.match, choice.reason, choice.profile.string()};
    settings_.reporter.say(fmt::format("{}: {}: {}", label, record.description, record.reason));
    return std::make_unique<TabulatedOperator>(vectors_, request, choice.candidate, tables);
  }

  /// Runs one method. A mode other than the fundamental is a stall.
  Mode iterate(Method method, LowOrderProblem& low) {
    solution_.method = method_names()[static_cast<int>(method)];
    Mode mode{.k = low.k(), .currents = vectors_.zeros(sweep_->workload().x_size)};
    const Runs runs = low_order_runs(basis_, mode.currents.size);
    vectors_.copy_runs(low.forward(), mode.currents, reversed(runs));

    if (method == Method::arnoldi) {
      solve_by_arnoldi(vectors_, *sweep_, kernels::Direction::forward, limits_, settings_.criteria,
                       mode);
    } else if (method != Method::two_level) {
      // As in the thesis, these start from flat currents.
      mode.currents = vectors_.upload(flat_currents(problem_, basis_));
      const PowerOptions options{method == Method::chebyshev, low.gap(), settings_.inner};
      solve_by_power_iteration(vectors_, *sweep_, meter_, options, limits_, settings_.criteria,
                               mode);
    } else if (low.solved()) {
      solve_by_two_levels(vectors_, *sweep_, low, runs, limits_, settings_.criteria, mode);
    }

    solution_.rates = meter_.measure(mode.currents, limits_.clamp(mode.k));
    if (mode.ending == Ending::converged && !is_fundamental(solution_.rates)) {
      mode.ending = Ending::stalled;
    }
    return mode;
  }

  const model::Problem& problem_;
  const response::Library& library_;
  const SolveSettings& settings_;
  response::Basis basis_;
  KLimits limits_;
  Vectors vectors_;
  RateMeter meter_;
  std::vector<std::vector<double>> corners_;
  std::vector<Table> low_tables_;
  std::unique_ptr<TabulatedOperator> sweep_;
  std::unique_ptr<TabulatedOperator> low_sweep_;
  Solution solution_;
};

}  // namespace

std::vector<kernels::Workload> sweep_workloads(const model::Problem& problem, Method method) {
  const response::Basis basis(problem);
  std::vector<response::Mirrors> mirrors;
  for (const model::MeshType& type : problem.types) {
    mirrors.push_back(response::mirrors_of(type));
  }
  kernels::Workload full = current_workload(problem, basis, mirrors);
  full.applications_per_update = method == Method::two_level ? 1 : 30;
  kernels::Workload low = current_workload(problem, basis.low_order(), mirrors);
  low.name += " (low order)";
  low.applications_per_update = 100;
  return {std::move(full), std::move(low)};
}

Solution solve_core(const model::Problem& problem, const response::Library& library,
                    const SolveSettings& settings, double k) {
  return CoreSolver(problem, library, settings).run(k);
}

}  // namespace cometune::core
