#pragma once

#include "cometune/kernels/cuda/batch/tiling.hpp"

// A warp's products of 32 vectors with a square of 8 outputs by 8 terms, on the tensor cores.
//
// An FP32 product is three of TF32 parts, a·x ≈ aₗ·xₕ + aₕ·xₗ + aₕ·xₕ. Tensor cores round towards
// zero, so they sum only a few terms, and those sums are added outside them (Ootomo and Yokota,
// 2022). A 16-bit entry has no low part.

namespace cometune::kernels::cuda::batch {

/// A lane has a part of this many of a warp's vectors.
inline constexpr int lane_vectors = tensor_vectors / tensor_side;

/// The tensor cores ignore the last 13 bits of each.
struct Parts {
  unsigned high;
  unsigned low;
};

__device__ inline Parts parts_of(float number) {
  const unsigned high = (__float_as_uint(number) + 0x1000U) & 0xffffe000U;
  return {high, __float_as_uint(number - __uint_as_float(high))};
}

/// 16 vectors by 8 terms, times 8 terms by 8 outputs.
__device__ inline void add_mma([[maybe_unused]] uint4 inputs, [[maybe_unused]] uint2 entries,
                               [[maybe_unused]] float4& sums) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums.x), "+f"(sums.y), "+f"(sums.z), "+f"(sums.w)
      : "r"(inputs.x), "r"(inputs.y), "r"(inputs.z), "r"(inputs.w), "r"(entries.x), "r"(entries.y));
#else
  __trap();
#endif
}

/// Lane l's share of eight terms of the vectors: the terms l % 4 and l % 4 + 4 of its four.
class SplitInputs {
 public:
  __device__ explicit SplitInputs(const float (&inputs)[lane_vectors][2]) {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const Parts parts[] = {parts_of(inputs[2 * half][0]), parts_of(inputs[2 * half + 1][0]),
                             parts_of(inputs[2 * half][1]), parts_of(inputs[2 * half + 1][1])};
      high_[half] = {parts[0].high, parts[1].high, parts[2].high, parts[3].high};
      low_[half] = {parts[0].low, parts[1].low, parts[2].low, parts[3].low};
    }
  }

  /// The lane has the entries of those terms for output l / 4. It gets the sums of outputs
  /// 2 (l % 4) and the next: x and y of each half are those of one vector, and z and w of another.
  template <typename Entry>
  __device__ void add_square(float2 entries, float4 (&sums)[2]) const {
    constexpr bool is_short = sizeof(Entry) < sizeof(float);
    const Parts first = is_short ? Parts{__float_as_uint(entries.x)} : parts_of(entries.x);
    const Parts second = is_short ? Parts{__float_as_uint(entries.y)} : parts_of(entries.y);
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      float4& products = sums[half];
      if constexpr (!is_short) {
        add_mma(high_[half], {first.low, second.low}, products);
      }
      add_mma(low_[half], {first.high, second.high}, products);
      add_mma(high_[half], {first.high, second.high}, products);
    }
  }

 private:
  uint4 high_[2];
  uint4 low_[2];
};

__device__ inline void add_to(float4 (&sums)[2], const float4 (&terms)[2]) {
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    sums[half] = {sums[half].x + terms[half].x, sums[half].y + terms[half].y,
                  sums[half].z + terms[half].z, sums[half].w + terms[half].w};
  }
}

/// Given a pointer, the compiler would work out the address anew for each term.
template <typename Item>
__device__ Item read_shared(unsigned address) {
  if constexpr (sizeof(Item) == sizeof(float)) {
    float number;
    asm volatile("ld.shared.f32 %0, [%1];" : "=f"(number) : "r"(address) : "memory");
    return number;
  } else {
    unsigned short bits;
    asm volatile("ld.shared.b16 %0, [%1];" : "=h"(bits) : "r"(address) : "memory");
    return __builtin_bit_cast(Item, bits);
  }
}

}  // namespace cometune::kernels::cuda::batch
