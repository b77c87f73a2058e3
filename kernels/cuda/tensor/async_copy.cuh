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

/// Without them, the three functions below do nothing.
#if __CUDA_ARCH__ >= 900
inline constexpr bool has_bulk_copies = true;
#else
inline constexpr bool has_bulk_copies = false;
#endif

/// Lets later bulk copies see what this thread has written to shared memory.
__device__ inline void release_to_bulk_copies() {
  if constexpr (has_bulk_copies) {
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }
}

/// Starts a copy from shared to global memory. All three are multiples of 16.
__device__ inline void store_in_bulk([[maybe_unused]] void* to, [[maybe_unused]] const void* from,
                                     [[maybe_unused]] int bytes) {
  if constexpr (has_bulk_copies) {
    asm volatile(
        "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;\n"
        "cp.async.bulk.commit_group;" ::"l"(to),
        "r"(shared_address(from)), "r"(bytes)
        : "memory");
  }
}

/// Waits until this thread's bulk stores have read their shared memory.
__device__ inline void wait_for_bulk_stores() {
  if constexpr (has_bulk_copies) {
    asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
  }
}

}  // namespace cometune::kernels::cuda::tensor
