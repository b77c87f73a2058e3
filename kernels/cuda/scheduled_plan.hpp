#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "cometune/kernels/cuda/group_kernel.hpp"

namespace cometune::kernels::cuda {

using GroupKernels = std::vector<std::unique_ptr<GroupKernel>>;

/// Shares the groups of one round among kernels, which then run side by side.
using KernelMaker = std::function<GroupKernels(const Assignment& round)>;

/// Runs the maps, the skipped ranges and the rounds of the request's schedule.
std::unique_ptr<Plan> make_scheduled_plan(const Request& request, Memory memory, Fuse fuse,
                                          KernelMaker make_kernels);

}  // namespace cometune::kernels::cuda
