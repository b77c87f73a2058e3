#pragma once

#include <memory>

#include "cometune/kernels/cuda/group_kernel.hpp"

namespace cometune::kernels::cuda {

/// The streaming kernel at its default settings, for the groups that another variant passes on.
std::unique_ptr<GroupKernel> make_streaming_kernel(const Assignment& assignment);

double streaming_seconds(const Request& request, const Groups& groups);

}  // namespace cometune::kernels::cuda
