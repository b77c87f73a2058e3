#include "cometune/kernels/cpu/batch/small_kernels.hpp"

namespace cometune::kernels::cpu {

constinit const SmallKernelSet avx512_small_kernels = make_small_kernels<64>();

}  // namespace cometune::kernels::cpu
