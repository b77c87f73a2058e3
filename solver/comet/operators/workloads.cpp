#include "cometune/solver/comet/operators/workloads.hpp"

#include <algorithm>
#include <utility>

#include "cometune/solver/comet/decomposition/pieces.hpp"
#include "cometune/solver/comet/operators/front_end.hpp"

namespace cometune::comet {
namespace {

std::vector<response::Mirrors> all_mirrors(const model::Problem& problem) {
  std::vector<response::Mirrors> mirrors(problem.types.size());
  std::ranges::transform(problem.types, mirrors.begin(), response::mirrors_of);
  return mirrors;
}

}  // namespace

Job sweep_job(const model::Problem& problem, const Scheme& scheme) {
  const response::Basis basis(problem);
  kernels::Workload workload = scheme.symmetry
                                   ? current_workload(problem, basis, all_mirrors(problem))
                                   : unsplit_workload(problem, basis);
  workload.applications_per_update = scheme.method == Method::two_level ? 1 : 30;
  return {std::move(workload), linalg::accuracy_of(scheme.numbers())};
}

Job low_order_job(const model::Problem& problem, const Scheme& scheme) {
  kernels::Workload workload =
      current_workload(problem, response::Basis(problem).low_order(), all_mirrors(problem));
  workload.name += " (low order)";
  workload.applications_per_update = 100;
  return {std::move(workload), linalg::accuracy_of(scheme.numbers())};
}

Job reaction_job(const model::Problem& problem, const Scheme& scheme) {
  return {.workload = reaction_workload(problem, response::Basis(problem)),
          .accuracy = linalg::accuracy_of(scheme.numbers()),
          .crosses_faces = false};
}

Job fast_job(kernels::Workload sweep) {
  sweep.name += " (corrections)";
  sweep.applications_per_update = 6;
  return {std::move(sweep), kernels::Accuracy::fast};
}

std::vector<Job> jobs_of(const model::Problem& problem, const Scheme& scheme) {
  std::vector<Job> jobs{sweep_job(problem, scheme), low_order_job(problem, scheme),
                        reaction_job(problem, scheme)};
  if (scheme.method == Method::two_level &&
      scheme.precision.value_or(Precision::mixed) == Precision::mixed) {
    jobs.push_back(fast_job(jobs.front().workload));
  }
  return jobs;
}

std::vector<Job> jobs_of(const Subdomain& domain, const Scheme& scheme) {
  std::vector<Job> jobs;
  for (Job& whole : jobs_of(domain.problem(), scheme)) {
    Pieces pieces = pieces_of(std::move(whole.workload), domain, whole.crosses_faces);
    for (std::optional<kernels::Workload>* piece : {&pieces.border, &pieces.interior}) {
      if (*piece) {
        jobs.push_back({std::move(**piece), whole.accuracy});
      }
    }
  }
  return jobs;
}

}  // namespace cometune::comet
