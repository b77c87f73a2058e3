#pragma once

#include <memory>
#include <vector>

#include "cometune/kernels/variant.hpp"
#include "cometune/solver/comet/decomposition/subdomain.hpp"
#include "cometune/solver/comet/operators/scheme.hpp"

namespace cometune::comet {

/// A workload, with the class of kernels that it needs.
struct Job {
  kernels::Workload workload;
  kernels::Accuracy accuracy = kernels::Accuracy::fp64;
  bool crosses_faces = true;  ///< its output goes to the neighbours

  kernels::Request on(std::shared_ptr<Device> device) && {
    return {std::move(workload), std::move(device), accuracy};
  }
};

/// What a solve asks of the kernels. It follows from the geometry alone, so it can be tuned before
/// any response exists.
Job sweep_job(const model::Problem& problem, const Scheme& scheme);
Job low_order_job(const model::Problem& problem, const Scheme& scheme);
Job reaction_job(const model::Problem& problem, const Scheme& scheme);

/// The sweep again, for the corrections of mixed precision.
Job fast_job(kernels::Workload sweep);

/// All of those that the scheme may run, the sweep first.
std::vector<Job> jobs_of(const model::Problem& problem, const Scheme& scheme);

/// The pieces of them that one rank runs.
std::vector<Job> jobs_of(const Subdomain& domain, const Scheme& scheme);

}  // namespace cometune::comet
