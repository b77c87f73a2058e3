#pragma once

#include "cometune/kernels/variant.hpp"

namespace cometune::kernels::cuda {

const Variant& tiled_variant();

}  // namespace cometune::kernels::cuda
