#pragma once

#include <cstdint>

#include "cometune/kernels/cuda/tensor/async_copy.cuh"

/// Barriers in shared memory, with which producers and consumers hand each other a ring's stages.
namespace cometune::kernels::cuda::tensor {

/// A phase ends when all its arrivals, and all the bytes announced in it, are there.
class Barrier {
 public:
  __device__ void initialise(int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address()), "r"(arrivals)
                 : "memory");
#if __CUDA_ARCH__ >= 900
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
#endif
  }

  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(address()) : "memory");
  }

  /// Arrives when the small copies that this thread has started have landed.
  __device__ void arrive_after_copies() {
    asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(address())
                 : "memory");
  }

  /// Hopper only, as is `copy`.
  __device__ void arrive_and_expect(int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address()),
                 "r"(bytes)
                 : "memory");
  }

  /// Starts a bulk copy whose bytes count towards this barrier. All three are multiples of 16.
  __device__ void copy(void* to, const void* from, int bytes) {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
            "r"(shared_address(to)),
        "l"(from), "r"(bytes), "r"(address())
        : "memory");
  }

  /// Whether the phase with this parity has ended. A new barrier has just ended parity 1.
  __device__ bool has_ended(int parity) {
    int ended = 0;
    asm volatile(
        "{ .reg .pred ended;\n"
        "  mbarrier.test_wait.parity.shared::cta.b64 ended, [%1], %2;\n"
        "  selp.b32 %0, 1, 0, ended; }"
        : "=r"(ended)
        : "r"(address()), "r"(parity)
        : "memory");
    return ended != 0;
  }

  __device__ void wait(int parity) {
#if __CUDA_ARCH__ >= 900
    // Unlike a test, this lets the warp sleep.
    int ended = 0;
    while (ended == 0) {
      asm volatile(
          "{ .reg .pred ended;\n"
          "  mbarrier.try_wait.parity.shared::cta.b64 ended, [%1], %2;\n"
          "  selp.b32 %0, 1, 0, ended; }"
          : "=r"(ended)
          : "r"(address()), "r"(parity)
          : "memory");
    }
#else
    while (!has_ended(parity)) {
      __nanosleep(50);
    }
#endif
  }

 private:
  __device__ std::uint32_t address() const { return shared_address(&state_); }

  std::uint64_t state_;
};

/// A place in a ring of stages, with the parity of the lap.
struct RingPosition {
  int stage = 0;
  int parity = 0;

  __device__ void advance(int stages) {
    ++stage;
    if (stage == stages) {
      stage = 0;
      parity ^= 1;
    }
  }
};

}  // namespace cometune::kernels::cuda::tensor
