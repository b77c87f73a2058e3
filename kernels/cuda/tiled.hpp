#pragma once

#include <memory>

#include "cometune/kernels/cuda/group_kernel.hpp"

namespace cometune::kernels::cuda {

/// The tiled kernel with its best tile, for the groups that another variant passes on.
std::unique_ptr<GroupKernel> make_tiled_kernel(const Assignment& assignment);

}  // namespace cometune::kernels::cuda
