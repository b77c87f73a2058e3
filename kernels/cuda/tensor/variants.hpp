#pragma once

#include "cometune/kernels/variant.hpp"

namespace cometune::kernels::cuda::tensor {

const Variant& wgmma_variant();
const Variant& mma_variant();
const Variant& fp64_variant();

}  // namespace cometune::kernels::cuda::tensor
