#pragma once

#include "cometune/kernels/user/kernel_file.hpp"

namespace cometune::kernels::user {

/// The user's kernel runs in the request's direction, which is the one that a tune checks. The
/// other direction gets our default kernel, so no unchecked code ever runs.
std::unique_ptr<Plan> make_user_plan(std::shared_ptr<const KernelFile> file, const Request& request,
                                     const Settings& settings);

}  // namespace cometune::kernels::user
