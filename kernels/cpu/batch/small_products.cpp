#include "cometune/kernels/cpu/batch/small_products.hpp"

namespace cometune::kernels::cpu {

const SmallKernelSet& small_kernels(InstructionSet instructions) {
  if (instructions == InstructionSet::portable) {
    return portable_small_kernels;
  }
  return instructions == InstructionSet::avx2 ? avx2_small_kernels : avx512_small_kernels;
}

}  // namespace cometune::kernels::cpu
