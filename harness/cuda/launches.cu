#include "cometune/base/cuda/check.hpp"
#include "cometune/harness/cuda/launches.hpp"

namespace cometune::harness::cuda {
namespace {

constexpr int threads = 256;
constexpr int loads_per_thread = 4;
constexpr std::size_t bytes_per_block = sizeof(uint4) * threads * loads_per_thread;
constexpr int burn_chains = 8;
constexpr int burn_steps = 8192;

template <bool copying>
__global__ void stream_memory(uint4* to, const uint4* from) {
  const std::size_t first = std::size_t{blockIdx.x} * threads * loads_per_thread + threadIdx.x;
  uint4 words[loads_per_thread];
  unsigned int folded = 0;
#pragma unroll
  for (int load = 0; load < loads_per_thread; ++load) {
    words[load] = from[first + load * threads];
    folded ^= words[load].x ^ words[load].y ^ words[load].z ^ words[load].w;
  }
  // When only reading, a store that all but never happens keeps the loads alive.
  if constexpr (!copying) {
    if (folded == 0x9e3779b9U) {
      to[first].x = folded;
    }
  } else {
#pragma unroll
    for (int load = 0; load < loads_per_thread; ++load) {
      to[first + load * threads] = words[load];
    }
  }
}

template <class Number>
__global__ void multiply_and_add(Number factor, Number* scratch) {
  Number chains[burn_chains];
#pragma unroll
  for (int chain = 0; chain < burn_chains; ++chain) {
    chains[chain] = threadIdx.x + chain;
  }
#pragma unroll 32
  for (int step = 0; step < burn_steps; ++step) {
#pragma unroll
    for (Number& chain : chains) {
      chain = chain * factor + factor;
    }
  }
  Number sum = 0;
#pragma unroll
  for (const Number chain : chains) {
    sum += chain;
  }
  if (sum < 0) {
    *scratch = sum;
  }
}

}  // namespace

void read_memory(void* buffer, std::size_t bytes) {
  auto* words = static_cast<uint4*>(buffer);
  stream_memory<false><<<bytes / bytes_per_block, threads>>>(words, words);
  check_launch("stream_memory");
}

void copy_memory(void* to, const void* from, std::size_t bytes) {
  stream_memory<true><<<bytes / bytes_per_block, threads>>>(static_cast<uint4*>(to),
                                                            static_cast<const uint4*>(from));
  check_launch("stream_memory");
}

double burn_flops(kernels::Precision precision, int multiprocessors, void* scratch) {
  const int blocks = 16 * multiprocessors;
  if (precision == kernels::Precision::float64) {
    multiply_and_add<<<blocks, threads>>>(0.7, static_cast<double*>(scratch));
  } else {
    multiply_and_add<<<blocks, threads>>>(0.7F, static_cast<float*>(scratch));
  }
  check_launch("multiply_and_add");
  return 2.0 * burn_chains * burn_steps * threads * blocks;
}

}  // namespace cometune::harness::cuda
