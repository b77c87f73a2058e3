#pragma once

/// For kernels in which some warps copy and the others multiply.
namespace cometune::kernels::cuda::tensor {

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
inline constexpr bool can_move_registers = true;
#else
inline constexpr bool can_move_registers = false;
#endif

/// The same value, known to the compiler to be equal in all lanes.
__device__ inline int uniform(int value) {
  return __reduce_max_sync(~0U, value);
}

/// Four warps together go down to `Count` registers a thread.
template <int Count>
__device__ inline void release_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Count));
}

/// Four warps together go up to `Count` registers a thread, once others have released them.
template <int Count>
__device__ inline void claim_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Count));
}

}  // namespace cometune::kernels::cuda::tensor
