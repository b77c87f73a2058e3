#include "cometune/solver/core/operators.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "cometune/solver/core/drafting.hpp"
#include "cometune/solver/response/mirror_split.hpp"

namespace cometune::core {
namespace {

std::vector<double> low_order_currents(const response::MirrorSplit& full,
                                       const response::MirrorSplit& low,
                                       const response::Response& response) {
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
  const model::Problem& problem = part.problem();
  Drafting of_sweep([&] { return sweep_job(problem, settings.scheme); }, Plans::forward, part,
                    settings);
  Drafting of_low_sweep([&] { return low_job; }, Plans::both_directions, part, settings);
  Drafting of_reactions([&] { return reaction_job(problem, settings.scheme); }, Plans::forward,
                        part, settings);
  std::vector<UploadedTable> full_tables = upload_full_order(responses);
  tabulate_low_order(responses);

  Draft reactions = of_reactions.finish();
  kernels.reactions = reactions.blueprint.choice();
  meter = std::make_unique<RateMeter>(vectors, part, responses, reactions.make_operator(vectors));

  Draft full = of_sweep.finish();
  kernels.sweep = full.blueprint.choice();
  sweep = std::make_unique<TabulatedOperator>(full.make_operator(vectors));
  for (UploadedTable& table : full_tables) {
    sweep->add(std::move(table));
  }

  Draft low = of_low_sweep.finish();
  kernels.low_order = low.blueprint.choice();
  low_sweep = std::make_unique<TabulatedOperator>(low.make_operator(vectors));
  for (const Table& table : low_tables) {
    low_sweep->upload(table);
  }

  const double seconds = full.blueprint.seconds();
  const bool may_choose = !settings.scheme.precision && std::isfinite(seconds);
  if (settings.scheme.method == Method::two_level &&
      (may_choose || precision == Precision::mixed)) {
    plan_fast_residuals(seconds);
  }

  const auto announce = [&](std::string_view label, const KernelChoice& choice) {
    settings.reporter.say(fmt::format("{}: {}: {}", label, choice.description, choice.reason));
  };
  announce("Kernel", kernels.sweep);
  announce("Low-order kernel", kernels.low_order);
  if (kernels.corrections) {
    announce("Kernel for corrections", *kernels.corrections);
  }
}

void Operators::tabulate_low_order(const Responses& responses) {
  const response::Basis basis(part_.problem());
  std::map<response::Mirrors, response::MirrorSplit> full_splits;
  corners_.reserve(part_.types().size());
  for (const int type : part_.types()) {
    const response::Response& response = *responses[type];
    const auto full = full_splits.try_emplace(response.mirrors, basis, response.mirrors).first;
    corners_.push_back(
        low_order_currents(full->second, {basis.low_order(), response.mirrors}, response));
    low_tables.push_back({response.grid, corners_.back()});
  }
}

std::vector<UploadedTable> Operators::upload_full_order(const Responses& responses) {
  const response::Basis basis(part_.problem());
  std::vector<UploadedTable> tables;
  for (const int type : part_.types()) {
    const response::Response& response = *responses[type];
    if (settings_.scheme.symmetry) {
      tables.push_back({response.grid, vectors_.upload(response.currents)});
    } else {
      tables.push_back({response.grid, vectors_.upload(unsplit_currents(basis, response))});
    }
  }
  return tables;
}

void Operators::plan_fast_residuals(double exact_seconds) {
  // No kernel is fast enough to win back the time of a second plan from quick sweeps.
  if (precision != Precision::mixed && !mixed_is_faster(exact_seconds, 0)) {
    return;
  }
  const auto job = [&] { return fast_job(sweep_job(part_.problem(), settings_.scheme).workload); };
  const Blueprint blueprint = Drafting(job, Plans::none, part_, settings_).finish().blueprint;
  if (precision == Precision::mixed || mixed_is_faster(exact_seconds, blueprint.seconds())) {
    precision = Precision::mixed;
    fast = std::make_unique<FastResiduals>(vectors_, *sweep, blueprint);
    kernels.corrections = blueprint.choice();
  }
}

}  // namespace cometune::core
