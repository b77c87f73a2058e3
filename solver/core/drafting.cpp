#include "cometune/solver/core/drafting.hpp"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "cometune/ranks/message.hpp"
#include "cometune/solver/transport/parallel_for.hpp"

namespace cometune::core {
namespace {

PiecePlans plans_of(const Blueprint& blueprint, Plans wanted) {
  if (wanted == Plans::none) {
    return {};
  }
  PiecePlans plans = blueprint.plan_pieces();
  for (kernels::Plan* plan : {plans.border.get(), plans.interior.get()}) {
    if (plan != nullptr && wanted == Plans::both_directions) {
      plan->prepare_transposed();
    }
  }
  return plans;
}

}  // namespace

TabulatedOperator Draft::make_operator(Vectors& vectors) {
  return {vectors, blueprint, blueprint.join(std::move(plans))};
}

Drafting::Drafting(const std::function<Job()>& make_job, Plans wanted, const Part& part,
                   const SolveSettings& settings)
    : team_(part.team()),
      reporter_(settings.reporter),
      draft_(transport::in_background([this, make_job, wanted, &part, &settings] {
        Draft draft{{make_job(), part, settings.device}};
        const auto keep = [this](const std::string& line) { warnings_.push_back(line); };
        draft.blueprint.follow_profiles(settings.cache, {.warn = keep});
        draft.plans = plans_of(draft.blueprint, wanted);
        return draft;
      })) {}

Draft Drafting::finish() {
  Draft draft = draft_.get();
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
  return draft;
}

}  // namespace cometune::core
