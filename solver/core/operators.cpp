#include "cometune/solver/core/operators.hpp"

#include <fmt/core.h>

#include "cometune/kernels/registry.hpp"
#include "cometune/solver/response/mirror_split.hpp"

namespace cometune::core {
namespace {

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

std::vector<double> unsplit_currents(const response::Basis& basis,
                                     const response::Response& response) {
  const response::MirrorSplit split(basis, response.mirrors);
  const std::int64_t entries = std::int64_t{basis.mesh_size()} * basis.mesh_size();
  std::vector<double> whole(response.grid.size() * entries);
  for (int node = 0; node < response.grid.size(); ++node) {
    response::join_blocks(split, &response.currents[node * split.entries()], basis.face_size(),
                          &whole[node * entries]);
  }
  return whole;
}

KernelChoice record_of(const kernels::Request& request, const profiles::Choice& choice) {
  return {choice.candidate.variant->info().name, kernels::describe(request, choice.candidate),
          choice.match, choice.reason, choice.profile.string()};
}

/// A typical solve takes 22 sweeps in FP64, or 5 of them, 21 fast ones and a second plan.
bool mixed_is_faster(const profiles::Choice& exact, const profiles::Choice& fast) {
  constexpr double planning_seconds = 0.05;
  return exact.seconds && fast.seconds &&
         5 * *exact.seconds + 21 * *fast.seconds + planning_seconds < 22 * *exact.seconds;
}

}  // namespace

Operators::Operators(Vectors& vectors, const model::Problem& problem,
                     const response::Library& library, const SolveSettings& settings)
    : precision(settings.scheme.precision.value_or(Precision::full)),
      vectors_(vectors),
      settings_(settings) {
  plan_sweeps(problem, library);

  const response::Basis basis(problem);
  const kernels::Request low = low_order_job(problem, settings.scheme).on(settings.device);
  const profiles::Choice low_choice = choose(low);
  low_sweep = std::make_unique<TabulatedOperator>(vectors, low, low_choice.candidate);
  corners_.reserve(library.size());
  for (const response::Response& response : library) {
    corners_.push_back(low_order_currents(basis, response));
    low_tables.push_back({response.grid, corners_.back()});
    low_sweep->add(low_tables.back());
  }
  kernels.low_order = record_of(low, low_choice);

  const kernels::Request reactions = reaction_job(problem, settings.scheme).on(settings.device);
  const profiles::Choice reaction_choice = choose(reactions);
  meter =
      std::make_unique<RateMeter>(vectors, problem, library, reactions, reaction_choice.candidate);
  kernels.reactions = record_of(reactions, reaction_choice);

  const auto announce = [&](std::string_view label, const KernelChoice& choice) {
    settings.reporter.say(fmt::format("{}: {}: {}", label, choice.description, choice.reason));
  };
  announce("Kernel", kernels.sweep);
  announce("Low-order kernel", kernels.low_order);
  if (kernels.corrections) {
    announce("Kernel for corrections", *kernels.corrections);
  }
}

void Operators::plan_sweeps(const model::Problem& problem, const response::Library& library) {
  const kernels::Request request = sweep_job(problem, settings_.scheme).on(settings_.device);
  const profiles::Choice choice = choose(request);
  kernels.sweep = record_of(request, choice);
  sweep = std::make_unique<TabulatedOperator>(vectors_, request, choice.candidate);
  const response::Basis basis(problem);
  for (const response::Response& response : library) {
    if (settings_.scheme.symmetry) {
      sweep->add({response.grid, response.currents});
    } else {
      sweep->add({response.grid, unsplit_currents(basis, response)});
    }
  }

  const bool may_choose = !settings_.scheme.precision && choice.seconds;
  if (settings_.scheme.method == Method::two_level &&
      (may_choose || precision == Precision::mixed)) {
    plan_fast_residuals(choice);
  }
}

void Operators::plan_fast_residuals(const profiles::Choice& exact) {
  const kernels::Request request = fast_job(sweep->workload()).on(settings_.device);
  const profiles::Choice choice = choose(request);
  if (precision == Precision::mixed || mixed_is_faster(exact, choice)) {
    precision = Precision::mixed;
    fast = std::make_unique<FastResiduals>(vectors_, *sweep, request, choice.candidate);
    kernels.corrections = record_of(request, choice);
  }
}

profiles::Choice Operators::choose(const kernels::Request& request) const {
  profiles::Choice choice = profiles::choose_kernel(request, settings_.cache);
  for (const std::string& warning : choice.warnings) {
    settings_.reporter.warn(warning);
  }
  return choice;
}

}  // namespace cometune::core
