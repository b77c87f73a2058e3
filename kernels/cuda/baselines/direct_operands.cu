// Brings the caller's buffers into the forms that cuBLAS takes.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/baselines/direct_calls.hpp"
#include "cometune/kernels/cuda/rates.hpp"

namespace cometune::kernels::cuda {
namespace {

constexpr int threads = 256;
constexpr int numbers_per_thread = 8;

template <typename Short>
__global__ void round_numbers(const float* __restrict__ from, Short* __restrict__ to,
                              std::int64_t count) {
  const std::int64_t first = std::int64_t{blockIdx.x} * threads * numbers_per_thread + threadIdx.x;
  float numbers[numbers_per_thread];
#pragma unroll
  for (int step = 0; step < numbers_per_thread; ++step) {
    numbers[step] = from[min(first + step * threads, count - 1)];
  }
#pragma unroll
  for (int step = 0; step < numbers_per_thread; ++step) {
    if (first + step * threads < count) {
      to[first + step * threads] = numbers[step];
    }
  }
}

__global__ void add_offsets(const std::byte* buffer, std::size_t number_bytes,
                            const std::int64_t* offsets, std::int64_t count, const void** table) {
  const std::int64_t index = std::int64_t{blockIdx.x} * threads + threadIdx.x;
  if (index < count) {
    table[index] = buffer + offsets[index] * number_bytes;
  }
}

}  // namespace

void point_into(const void* buffer, std::size_t number_bytes, const std::int64_t* offsets,
                std::int64_t count, const void** table, cudaStream_t stream) {
  add_offsets<<<count / threads + 1, threads, 0, stream>>>(static_cast<const std::byte*>(buffer),
                                                           number_bytes, offsets, count, table);
  check_launch("making pointers");
}

void shorten(Numbers numbers, const float* from, void* to, std::int64_t count,
             cudaStream_t stream) {
  const std::int64_t blocks = divide_up(count, threads * numbers_per_thread);
  if (numbers == Numbers::fp16) {
    round_numbers<<<blocks, threads, 0, stream>>>(from, static_cast<__half*>(to), count);
  } else {
    round_numbers<<<blocks, threads, 0, stream>>>(from, static_cast<__nv_bfloat16*>(to), count);
  }
  check_launch("rounding the input");
}

}  // namespace cometune::kernels::cuda
