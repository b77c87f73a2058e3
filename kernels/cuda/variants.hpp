#pragma once

#include <vector>

#include "cometune/kernels/variant.hpp"

namespace cometune::kernels::cuda {

/// The GPU variants of this build, whether or not the machine has a GPU.
std::vector<const Variant*> variants();

}  // namespace cometune::kernels::cuda
