#include "cometune/solver/core/operators.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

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

/// A typical solve takes 22 sweeps in FP64, or 5 of them, 21 fast ones and a second plan.
bool mixed_is_faster(double exact_seconds, double fast_seconds) {
  constexpr double planning_seconds = 0.05;
  return 5 * exact_seconds + 21 * fast_seconds + planning_seconds < 22 * exact_seconds;
}

}  // namespace

Operators::Operators(Vectors& vectors, const Part& part, const Responses& responses,
                     const SolveSettings& settings)
    : low_job(low_order_job(part.problem(), settings.scheme)),
      precision(settings.scheme.precision.value_or(Precision::full)),
      vectors_(vectors),
      part_(part),
      settings_(settings) {
  plan_sweeps(responses);

  const response::Basis basis(part.problem());
  const Blueprint low = choose(low_job);
  low_sweep = std::make_unique<TabulatedOperator>(vectors, low);
  corners_.reserve(part.types().size());
  for (const int type : part.types()) {
    corners_.push_back(low_order_currents(basis, *responses[type]));
    low_tables.push_back({responses[type]->grid, corners_.back()});
    low_sweep->add(low_tables.back());
  }
  kernels.low_order = low.choice();

  const Blueprint reactions = choose(reaction_job(part.problem(), settings.scheme));
  meter = std::make_unique<RateMeter>(vectors, part, responses, reactions);
  kernels.reactions = reactions.choice();

  const auto announce = [&](std::string_view label, const KernelChoice& choice) {
    settings.reporter.say(fmt::format("{}: {}: {}", label, choice.description, choice.reason));
  };
  announce("Kernel", kernels.sweep);
  announce("Low-order kernel", kernels.low_order);
  if (kernels.corrections) {
    announce("Kernel for corrections", *kernels.corrections);
  }
}

void Operators::plan_sweeps(const Responses& responses) {
  Job job = sweep_job(part_.problem(), settings_.scheme);
  const Blueprint blueprint = choose(job);
  kernels.sweep = blueprint.choice();
  sweep = std::make_unique<TabulatedOperator>(vectors_, blueprint);
  const response::Basis basis(part_.problem());
  for (const int type : part_.types()) {
    const response::Response& response = *responses[type];
    if (settings_.scheme.symmetry) {
      sweep->add({response.grid, response.currents});
    } else {
      sweep->add({response.grid, unsplit_currents(basis, response)});
    }
  }

  const double seconds = blueprint.seconds();
  const bool may_choose = !settings_.scheme.precision && std::isfinite(seconds);
  if (settings_.scheme.method == Method::two_level &&
      (may_choose || precision == Precision::mixed)) {
    plan_fast_residuals(std::move(job.workload), seconds);
  }
}

void Operators::plan_fast_residuals(kernels::Workload workload, double exact_seconds) {
  const Blueprint blueprint = choose(fast_job(std::move(workload)));
  if (precision == Precision::mixed || mixed_is_faster(exact_seconds, blueprint.seconds())) {
    precision = Precision::mixed;
    fast = std::make_unique<FastResiduals>(vectors_, *sweep, blueprint);
    kernels.corrections = blueprint.choice();
  }
}

Blueprint Operators::choose(Job job) const {
  Blueprint blueprint(std::move(job), part_, settings_.device);
  blueprint.follow_profiles(settings_.cache, settings_.reporter);
  return blueprint;
}

}  // namespace cometune::core
