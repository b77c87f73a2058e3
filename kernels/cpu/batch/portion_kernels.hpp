#pragma once

#include "cometune/base/cpu_device.hpp"
#include "cometune/kernels/cpu/batch/portions.hpp"

namespace cometune::kernels::cpu {

/// Our own kernel for any portion of the request.
PortionKernel own_portion_kernel(const Request& request, InstructionSet instructions);

}  // namespace cometune::kernels::cpu
