#include "cometune/solver/comet/operators/operators.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "cometune/base/threads.hpp"
#include "cometune/solver/comet/basis/mirror_split.hpp"

namespace cometune::comet {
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

Operators::Operators(Vectors& vectors, const Subdomain& domain, const Responses& responses,
                     const Context& context, const kernels::Registry& registry,
                     const Scheme& scheme, OperatorStore& store)
    : low_job(low_order_job(domain.problem(), scheme)),
      precision(scheme.precision.value_or(Precision::full)),
      vectors_(vectors),
      domain_(domain),
      context_(context),
      registry_(registry),
      scheme_(scheme),
      store_(store) {
  const auto plan_aside = [&](Planner& planner, auto make_job, bool with_transpose) {
    return in_background([&, make_job, with_transpose] {
      planner.prepare(make_job(domain.problem(), scheme), domain, context.device);
      planner.follow_profiles(context, registry);
      planner.plan(with_transpose);
    });
  };
  const auto finish = [&](std::future<void>& planning, const Planner& planner,
                          KernelChoice& choice) {
    planning.get();
    planner.report_warnings(context.reporter);
    choice = planner.choice();
    return TabulatedOperator(vectors, planner, context.reporter.poll);
  };
  auto of_sweep = plan_aside(store.sweep, sweep_job, false);
  auto of_low_sweep = plan_aside(store.low_sweep, [this](auto&...) { return low_job; }, true);
  auto of_reactions = plan_aside(store.reactions, reaction_job, false);
  upload_full_order(responses);
  tabulate_low_order(responses);

  TabulatedOperator reactions = finish(of_reactions, store.reactions, kernels.reactions);
  sweep = std::make_unique<TabulatedOperator>(finish(of_sweep, store.sweep, kernels.sweep));
  for (const int type : domain.types()) {
    const auto& [of_currents, of_rates] = store.tables.at(responses[type]->serial);
    sweep->add(of_currents);
    reactions.add(of_rates);
  }
  meter = std::make_unique<RateMeter>(vectors, domain, std::move(reactions));
  low_sweep =
      std::make_unique<TabulatedOperator>(finish(of_low_sweep, store.low_sweep, kernels.low_order));
  for (const Table& table : low_tables) {
    low_sweep->upload(table);
  }

  const double seconds = store.sweep.seconds();
  const bool may_choose = !scheme.precision && std::isfinite(seconds);
  if (scheme.method == Method::two_level && (may_choose || precision == Precision::mixed)) {
    plan_fast_residuals(seconds);
  }

  const auto announce = [&](std::string_view label, const KernelChoice& choice) {
    context.reporter.say(fmt::format("{}: {}: {}", label, choice.description, choice.reason));
  };
  announce("Kernel", kernels.sweep);
  announce("Low-order kernel", kernels.low_order);
  if (kernels.corrections) {
    announce("Kernel for corrections", *kernels.corrections);
  }
}

void Operators::tabulate_low_order(const Responses& responses) {
  const response::Basis basis(domain_.problem());
  std::map<response::Mirrors, response::MirrorSplit> full_splits;
  corners_.reserve(domain_.types().size());
  for (const int type : domain_.types()) {
    const response::Response& response = *responses[type];
    const auto full = full_splits.try_emplace(response.mirrors, basis, response.mirrors).first;
    corners_.push_back(
        low_order_currents(full->second, {basis.low_order(), response.mirrors}, response));
    low_tables.push_back({response.grid, corners_.back()});
  }
}

void Operators::upload_full_order(const Responses& responses) {
  std::erase_if(store_.tables, [&](const auto& entry) {
    return std::ranges::count(responses, entry.first, &response::Response::serial) == 0;
  });
  const response::Basis basis(domain_.problem());
  for (const int type : domain_.types()) {
    const response::Response& response = *responses[type];
    const auto upload = [&](const std::vector<double>& values) {
      return UploadedTable{response.grid, std::make_shared<Vector>(vectors_.upload(values))};
    };
    if (!store_.tables.contains(response.serial)) {
      store_.tables[response.serial] = {
          scheme_.symmetry ? upload(response.currents) : upload(unsplit_currents(basis, response)),
          upload(response.reactions)};
    }
  }
}

void Operators::plan_fast_residuals(double exact_seconds) {
  // No kernel is fast enough to win back the time of a second plan from quick sweeps.
  if (precision != Precision::mixed && !mixed_is_faster(exact_seconds, 0)) {
    return;
  }
  Planner& planner = store_.fast;
  planner.prepare(fast_job(sweep_job(domain_.problem(), scheme_).workload), domain_,
                  context_.device);
  planner.follow_profiles(context_, registry_);
  planner.report_warnings(context_.reporter);
  if (precision == Precision::mixed || mixed_is_faster(exact_seconds, planner.seconds())) {
    precision = Precision::mixed;
    planner.plan();
    fast = std::make_unique<FastResiduals>(vectors_, *sweep, planner);
    kernels.corrections = planner.choice();
  }
}

}  // namespace cometune::comet
