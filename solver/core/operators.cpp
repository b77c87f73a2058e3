#include "cometune/solver/core/operators.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <future>
#include <map>
#include <set>
#include <utility>

#include "cometune/ranks/message.hpp"
#include "cometune/solver/response/mirror_split.hpp"

namespace cometune::core {
namespace {

/// Regrouping a job's products and choosing their kernel is host work, on a thread of its own.
class Drafting {
 public:
  Drafting(const std::function<Job()>& make_job, const Part& part, const SolveSettings& settings)
      : team_(part.team()),
        reporter_(settings.reporter),
        blueprint_(std::async(std::launch::async, [this, make_job, &part, &settings] {
          Blueprint blueprint(make_job(), part, settings.device);
          const auto keep = [this](const std::string& line) { warnings_.push_back(line); };
          blueprint.follow_profiles(settings.cache, {.warn = keep});
          return blueprint;
        })) {}

  /// All ranks call this together.
  Blueprint finish() {
    Blueprint blueprint = blueprint_.get();
    std::set<std::string> told;
    const std::vector<std::string> messages = team_.gather(ranks::pack(warnings_));
    for (int rank = 0; rank < team_.size(); ++rank) {
      std::vector<std::string> warnings;
      ranks::unpack(messages[rank], warnings);
      for (const std::string& warning : warnings) {
        if (told.insert(warning).second) {
          reporter_.warn(rank == 0 ? warning : fmt::format("rank {}: {}", rank, warning));
        }
      }
    }
    return blueprint;
  }

 private:
  ranks::Team& team_;
  const response::Reporter& reporter_;
  std::vector<std::string> warnings_;
  std::future<Blueprint> blueprint_;
};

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
  Drafting of_sweep([&] { return sweep_job(part.problem(), settings.scheme); }, part, settings);
  Drafting of_low_sweep([&] { return low_job; }, part, settings);
  Drafting of_reactions([&] { return reaction_job(part.problem(), settings.scheme); }, part,
                        settings);

  const Blueprint reactions = of_reactions.finish();
  meter = std::make_unique<RateMeter>(vectors, part, responses, reactions);
  kernels.reactions = reactions.choice();
  plan_low_sweep(responses, of_low_sweep.finish());
  plan_sweeps(responses, of_sweep.finish());

  const auto announce = [&](std::string_view label, const KernelChoice& choice) {
    settings.reporter.say(fmt::format("{}: {}: {}", label, choice.description, choice.reason));
  };
  announce("Kernel", kernels.sweep);
  announce("Low-order kernel", kernels.low_order);
  if (kernels.corrections) {
    announce("Kernel for corrections", *kernels.corrections);
  }
}

void Operators::plan_low_sweep(const Responses& responses, const Blueprint& blueprint) {
  kernels.low_order = blueprint.choice();
  low_sweep = std::make_unique<TabulatedOperator>(vectors_, blueprint);
  const response::Basis basis(part_.problem());
  std::map<response::Mirrors, response::MirrorSplit> full_splits;
  corners_.reserve(part_.types().size());
  for (const int type : part_.types()) {
    const response::Response& response = *responses[type];
    const auto full = full_splits.try_emplace(response.mirrors, basis, response.mirrors).first;
    corners_.push_back(
        low_order_currents(full->second, {basis.low_order(), response.mirrors}, response));
    low_tables.push_back({response.grid, corners_.back()});
    low_sweep->add(low_tables.back());
  }
}

void Operators::plan_sweeps(const Responses& responses, const Blueprint& blueprint) {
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
    plan_fast_residuals(seconds);
  }
}

void Operators::plan_fast_residuals(double exact_seconds) {
  // No kernel is fast enough to win back the time of a second plan from quick sweeps.
  if (precision != Precision::mixed && !mixed_is_faster(exact_seconds, 0)) {
    return;
  }
  const auto job = [&] { return fast_job(sweep_job(part_.problem(), settings_.scheme).workload); };
  const Blueprint blueprint = Drafting(job, part_, settings_).finish();
  if (precision == Precision::mixed || mixed_is_faster(exact_seconds, blueprint.seconds())) {
    precision = Precision::mixed;
    fast = std::make_unique<FastResiduals>(vectors_, *sweep, blueprint);
    kernels.corrections = blueprint.choice();
  }
}

}  // namespace cometune::core
