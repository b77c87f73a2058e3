#include "cometune/kernels/cpu/batch/small_kernels.hpp"

namespace cometune::kernels::cpu {

constinit const SmallKernelSet portable_small_kernels = make_small_kernels<16>();

}  // namespace cometune::kernels::cpu
