#include "cometune/solver/comet/operators/planner.hpp"

#include <fmt/format.h>

#include <cmath>
#include <ranges>
#include <set>

#include "cometune/base/message.hpp"
#include "cometune/solver/comet/decomposition/pieces.hpp"
#include "cometune/solver/comet/decomposition/swapping_plan.hpp"

namespace cometune::comet {
namespace {

bool is_same_work(const kernels::Request& request, kernels::Workload& workload) {
  // A new title is no reason to plan again.
  std::string name = std::exchange(workload.name, request.work().name);
  const bool is_same = workload == request.workload();
  workload.name = std::move(name);
  return is_same;
}

}  // namespace

void Planner::prepare(Job whole, const Subdomain& domain, const std::shared_ptr<Device>& device) {
  domain_ = &domain;
  device_ = device;
  accuracy_ = whole.accuracy;
  mesh_size_ = static_cast<int>(whole.workload.x_size / std::ssize(domain.problem().meshes));
  Pieces pieces = pieces_of(std::move(whole.workload), domain, whole.crosses_faces);
  swaps_in_place_ = pieces.swaps_in_place;
  const auto renew = [&](std::optional<Piece>& piece, std::optional<kernels::Workload>& workload) {
    if (!workload) {
      piece.reset();
    } else if (!piece || !is_same_work(piece->request, *workload)) {
      piece.emplace(Piece{{std::move(*workload), device, accuracy_}});
    }
  };
  renew(border_, pieces.border);
  renew(interior_, pieces.interior);
}

void Planner::follow_profiles(const Context& context, const kernels::Registry& registry) {
  for (std::optional<Piece>* piece : {&border_, &interior_}) {
    if (*piece) {
      auto& [request, choice, plan] = **piece;
      const kernels::Candidate before = choice.candidate;
      choice = profiles::choose_kernel(request, context, registry);
      plan = choice.candidate == before ? plan : nullptr;
    }
  }
}

void Planner::report_warnings(const Reporter& reporter) const {
  const auto warnings_of = [](const std::optional<Piece>& piece) {
    return piece ? piece->choice.warnings : std::vector<std::string>();
  };
  const std::vector<std::string> messages =
      domain_->comm().gather(pack(std::vector{warnings_of(border_), warnings_of(interior_)}));
  std::set<std::string> told;
  for (std::size_t rank = 0; rank < messages.size(); ++rank) {
    std::vector<std::vector<std::string>> by_piece;
    unpack(messages[rank], by_piece);
    for (const std::string& warning : by_piece | std::views::join) {
      if (told.insert(warning).second) {
        reporter.warn(rank == 0 ? warning : fmt::format("rank {}: {}", rank, warning));
      }
    }
  }
}

void Planner::plan(bool with_transpose) {
  for (std::optional<Piece>* piece : {&border_, &interior_}) {
    if (*piece && !(*piece)->plan) {
      auto& [request, choice, plan] = **piece;
      const bool is_advised = choice.candidate.variant != nullptr;
      plan = make_plan(request, is_advised ? choice.candidate : default_candidate(request));
      ++plans_made_;
      if (with_transpose) {
        plan->prepare_transposed();
      }
    }
  }
}

std::shared_ptr<kernels::Plan> Planner::joined() const {
  const kernels::Precision precision = kernels::precision_of(accuracy_);
  if (swaps_in_place_) {
    return make_swapping_plan(interior_->plan, *domain_, mesh_size_, device_, precision);
  }
  return make_overlapping_plan(
      {border_ ? border_->plan : nullptr, interior_ ? interior_->plan : nullptr}, *domain_,
      mesh_size_, device_, precision);
}

std::int64_t Planner::y_size() const {
  return interior_ ? interior_->request.workload().y_size : x_size();
}

std::int64_t Planner::matrices_size() const {
  const std::optional<Piece>& any = interior_ ? interior_ : border_;
  return any ? any->request.workload().matrices_size : 0;
}

KernelChoice Planner::choice() const {
  const auto work = [](const std::optional<Piece>& piece) {
    return piece ? piece->request.work().flops : -1;
  };
  const std::optional<Piece>& main = work(border_) > work(interior_) ? border_ : interior_;
  if (!main) {
    return {};
  }
  const profiles::Choice& choice = main->choice;
  return {choice.candidate.variant->info().name, kernels::describe(main->request, choice.candidate),
          choice.match, choice.reason, choice.profile.string()};
}

double Planner::seconds() const {
  const auto seconds_of = [](const std::optional<Piece>& piece) {
    return piece ? piece->choice.seconds.value_or(HUGE_VAL) : 0;
  };
  return domain_->comm().largest(seconds_of(border_) + seconds_of(interior_));
}

}  // namespace cometune::comet
