#pragma once

#include "cometune/kernels/cuda/tensor/split_format.hpp"

namespace cometune::kernels::cuda::tensor {

/// Adds a chunk's sums for 16 rows and 16 instances to the totals, undoing the scales of both.
/// This addition rounds to nearest, which the tensor core's own does not. The two scales are
/// multiplied first: their product leaves FP32's range only where the result nearly does.
__device__ inline void add_scaled(float* totals, const float* sums, float2 row_scales,
                                  float4 instance_scales) {
  const float rows[] = {row_scales.x, row_scales.y};
  const float instances[] = {instance_scales.x, instance_scales.y, instance_scales.z,
                             instance_scales.w};
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    totals[i] = fmaf(sums[i], rows[i / 2 % 2] * instances[i / 4 * 2 + i % 2], totals[i]);
  }
}

/// The scales of this thread's two rows among the 16 from `first_row` on.
__device__ inline float2 own_row_scales(const std::byte* chunk, int first_row) {
  const float* scales =
      reinterpret_cast<const float*>(chunk) + first_row + scale_position(threadIdx.x % 32 / 4);
  return {scales[0], scales[scale_position(strip_lines)]};
}

/// The scales of this thread's four instances among the 16 from `first_instance` on.
__device__ inline float4 own_instance_scales(const std::byte* chunk, int first_instance) {
  return reinterpret_cast<const float4*>(chunk)[first_instance / 4 + threadIdx.x % 4];
}

}  // namespace cometune::kernels::cuda::tensor
