#include "cometune/kernels/cpu/batch/small_kernels.hpp"

namespace cometune::kernels::cpu {

constinit const SmallKernelSet avx2_small_kernels = make_small_kernels<32>();

}  // namespace cometune::kernels::cpu
