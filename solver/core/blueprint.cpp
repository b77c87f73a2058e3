#include "cometune/solver/core/blueprint.hpp"

#include <algorithm>
#include <utility>

#include "cometune/kernels/registry.hpp"
#include "cometune/solver/core/parts/pieces.hpp"
#include "cometune/solver/core/parts/swapping_plan.hpp"

namespace cometune::core {

Blueprint::Blueprint(Job whole, const Part& part, std::shared_ptr<kernels::Device> device)
    : part_(part),
      device_(std::move(device)),
      accuracy_(whole.accuracy),
      mesh_size_(static_cast<int>(whole.workload.x_size / std::ssize(part.problem().meshes))) {
  Pieces pieces = pieces_of(std::move(whole.workload), part);
  swaps_in_place_ = pieces.swaps_in_place;
  if (pieces.border) {
    border_.emplace(Piece{{std::move(*pieces.border), device_, accuracy_}});
  }
  if (pieces.interior) {
    interior_.emplace(Piece{{std::move(*pieces.interior), device_, accuracy_}});
  }
}

void Blueprint::follow_profiles(const std::filesystem::path& cache,
                                const response::Reporter& reporter) {
  std::vector<std::string> told;
  for (std::optional<Piece>* piece : {&border_, &interior_}) {
    if (*piece) {
      (*piece)->choice = profiles::choose_kernel((*piece)->request, cache);
      for (const std::string& warning : (*piece)->choice.warnings) {
        if (std::ranges::count(told, warning) == 0) {
          reporter.warn(told.emplace_back(warning));
        }
      }
    }
  }
}

PiecePlans Blueprint::plan_pieces() const {
  const auto plan = [](const std::optional<Piece>& piece) -> std::unique_ptr<kernels::Plan> {
    if (!piece) {
      return nullptr;
    }
    const kernels::Candidate& advised = piece->choice.candidate;
    return kernels::make_plan(piece->request, advised.variant != nullptr
                                                  ? advised
                                                  : kernels::default_candidate(piece->request));
  };
  return {plan(border_), plan(interior_)};
}

std::unique_ptr<kernels::Plan> Blueprint::join(PiecePlans plans) const {
  const kernels::Precision precision = kernels::precision_of(accuracy_);
  if (swaps_in_place_) {
    return make_swapping_plan(std::move(plans.interior), part_, mesh_size_, device_, precision);
  }
  return make_split_plan(std::move(plans), part_, mesh_size_, device_, precision);
}

std::int64_t Blueprint::y_size() const {
  return interior_ ? interior_->request.workload().y_size : x_size();
}

std::int64_t Blueprint::matrices_size() const {
  const std::optional<Piece>& any = interior_ ? interior_ : border_;
  return any ? any->request.workload().matrices_size : 0;
}

KernelChoice Blueprint::choice() const {
  const auto work = [](const std::optional<Piece>& piece) {
    return piece ? kernels::count_flops(piece->request.workload()) : -1;
  };
  const std::optional<Piece>& main = work(border_) > work(interior_) ? border_ : interior_;
  if (!main) {
    return {};
  }
  const profiles::Choice& choice = main->choice;
  return {choice.candidate.variant->info().name, kernels::describe(main->request, choice.candidate),
          choice.match, choice.reason, choice.profile.string()};
}

double Blueprint::seconds() const {
  const auto seconds_of = [](const std::optional<Piece>& piece) {
    return piece ? piece->choice.seconds.value_or(Distance::unknown) : 0;
  };
  return part_.team().largest(seconds_of(border_) + seconds_of(interior_));
}

}  // namespace cometune::core
