#pragma once

#include <memory>

#include "cometune/kernels/user/kernel_file.hpp"

namespace cometune::kernels::user {

/// A user's kernel as a variant of `gemv`. Its plans may outlive it.
std::shared_ptr<const Variant> make_user_variant(KernelFile file);

}  // namespace cometune::kernels::user
