#pragma once

#include <cstdint>

/// Copies from global to shared memory that run while the thread goes on, from Ampere on.
namespace cometune::kernels::cuda::tensor {

__device__ inline std::uint32_t shared_address(const void* pointer) {
  return static_cast<std::uint32_t>(__cvta_generic_to_shared(pointer));
}

/// Both ends are aligned to 16 bytes.
__device__ inline void copy_16_async(std::uint32_t to, const void* from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
}

/// Fills 8 bytes: from `from` if `present`, and else with zeros, reading nothing.
__device__ inline void copy_8_async(std::uint32_t to, const void* from, bool present) {
  asm volatile(
      "{ .reg .pred absent; setp.eq.b32 absent, %2, 0;\n"
      "  cp.async.ca.shared.global [%0], [%1], 8, absent; }" ::"r"(to),
      "l"(from), "r"(int{present})
      : "memory");
}

/// Closes this thread's current batch of copies.
__device__ inline void commit_copies() {
  asm volatile("cp.async.commit_group;" ::: "memory");
}

/// Waits until at most the newest `Pending` of this thread's batches are unfinished.
template <int Pending>
__device__ inline void wait_for_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
}

}  // namespace cometune::kernels::cuda::tensor
