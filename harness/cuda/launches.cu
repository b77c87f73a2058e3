// These kernels are plain on purpose: they judge the fast ones. One block takes one item of a list.
#include "cometune/harness/cuda/launches.hpp"
#include "cometune/kernels/cuda/check.hpp"

namespace cometune::harness::cuda {
namespace {

constexpr int threads = 256;
constexpr int warp_size = 32;
constexpr int loads_per_thread = 4;
constexpr std::size_t bytes_per_block = sizeof(uint4) * threads * loads_per_thread;
constexpr int burn_chains = 8;
constexpr int burn_steps = 8192;

template <class Number>
__global__ void generate_patches(Number* buffer, const Patch* patches, Recipe recipe) {
  const Patch patch = patches[blockIdx.x];
  const auto scale = static_cast<Number>(patch.scale);
  for (int column = 0; column < patch.columns; ++column) {
    const std::int64_t top = patch.offset + column * patch.leading_dimension;
    for (int row = threadIdx.x; row < patch.rows; row += threads) {
      buffer[top + row] = scale * draw<Number>(recipe, top + row);
    }
  }
}

template <class Number>
__global__ void widen_numbers(const Number* x, Exact* wide, std::int64_t count) {
  const std::int64_t index = std::int64_t{blockIdx.x} * threads + threadIdx.x;
  if (index < count) {
    const double value = x[index];
    wide[index] = {value, fabs(value)};
  }
}

__device__ void accumulate(Exact& sum, double weight, Exact term) {
  sum.value += weight * term.value;
  sum.magnitude += fabs(weight) * term.magnitude;
}

__device__ void add_atomically(Exact& target, Exact sum) {
  atomicAdd(&target.value, sum.value);
  atomicAdd(&target.magnitude, sum.magnitude);
}

template <class Number>
__global__ void multiply_bundles(const Number* __restrict__ matrices,
                                 const Bundle* __restrict__ bundles,
                                 const Exact* __restrict__ input, Exact* output) {
  const Bundle bundle = bundles[blockIdx.x];
  const kernels::Matrix matrix = bundle.matrix;
  for (int row = threadIdx.x; row < matrix.rows; row += threads) {
    Exact sums[Bundle::capacity] = {};
    for (int column = 0; column < matrix.columns; ++column) {
      const double element = matrices[matrix.offset + column * matrix.leading_dimension + row];
#pragma unroll
      for (int product = 0; product < Bundle::capacity; ++product) {
        if (product < bundle.count) {
          accumulate(sums[product], element, input[bundle.from[product] + column]);
        }
      }
    }
#pragma unroll
    for (int product = 0; product < Bundle::capacity; ++product) {
      if (product < bundle.count) {
        add_atomically(output[bundle.to[product] + row], sums[product]);
      }
    }
  }
}

__global__ void apply_transfers(const PatternView* patterns, const kernels::Transfer* transfers,
                                const Exact* input, Exact* output) {
  const kernels::Transfer transfer = transfers[blockIdx.x];
  const PatternView pattern = patterns[transfer.pattern];
  for (int row = threadIdx.x; row < pattern.rows; row += threads) {
    Exact sum{};
    for (int entry = pattern.row_starts[row]; entry < pattern.row_starts[row + 1]; ++entry) {
      accumulate(sum, pattern.weights[entry], input[transfer.from + pattern.column_indices[entry]]);
    }
    add_atomically(output[transfer.to + row], sum);
  }
}

__device__ double sum_over_warp(double value) {
  for (int distance = warp_size / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(~0U, value, distance);
  }
  return value;
}

template <class Number>
__global__ void tally_vectors(const Number* y, double factor, const Exact* reference,
                              const kernels::Range* vectors, Tally* tallies) {
  const kernels::Range vector = vectors[blockIdx.x];
  Tally tally;
  for (std::int64_t index = threadIdx.x; index < vector.size; index += warp_size) {
    tally.add(factor * y[vector.start + index], reference[vector.start + index]);
  }
  tally = {sum_over_warp(tally.squared_error), sum_over_warp(tally.squared_magnitude),
           sum_over_warp(tally.error), sum_over_warp(tally.magnitude)};
  if (threadIdx.x == 0) {
    tallies[blockIdx.x] = tally;
  }
}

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

/// Calls `launch` with a zero of the precision's type, unless there is nothing to do.
template <class Launch>
void launch_as(kernels::Precision precision, std::size_t count, const char* name, Launch launch) {
  if (count == 0) {
    return;
  }
  if (precision == kernels::Precision::float64) {
    launch(0.0);
  } else {
    launch(0.0F);
  }
  kernels::cuda::check_launch(name);
}

}  // namespace

void generate(kernels::Precision precision, void* buffer, const Patch* patches, std::size_t count,
              Recipe recipe) {
  launch_as(precision, count, "generate_patches", [&](auto zero) {
    generate_patches<<<count, threads>>>(static_cast<decltype(zero)*>(buffer), patches, recipe);
  });
}

void widen(kernels::Precision precision, const void* x, Exact* wide, std::int64_t count) {
  launch_as(precision, count, "widen_numbers", [&](auto zero) {
    widen_numbers<<<(count + threads - 1) / threads, threads>>>(
        static_cast<const decltype(zero)*>(x), wide, count);
  });
}

void add_products(kernels::Precision precision, const void* matrices, const Bundle* bundles,
                  std::size_t count, const Exact* input, Exact* output) {
  launch_as(precision, count, "multiply_bundles", [&](auto zero) {
    multiply_bundles<<<count, threads>>>(static_cast<const decltype(zero)*>(matrices), bundles,
                                         input, output);
  });
}

void add_transfers(const PatternView* patterns, const kernels::Transfer* transfers,
                   std::size_t count, const Exact* input, Exact* output) {
  if (count > 0) {
    apply_transfers<<<count, threads>>>(patterns, transfers, input, output);
    kernels::cuda::check_launch("apply_transfers");
  }
}

void compare(kernels::Precision precision, const void* y, double factor, const Exact* reference,
             const kernels::Range* vectors, std::size_t count, Tally* tallies) {
  launch_as(precision, count, "tally_vectors", [&](auto zero) {
    tally_vectors<<<count, warp_size>>>(static_cast<const decltype(zero)*>(y), factor, reference,
                                        vectors, tallies);
  });
}

void read_memory(void* buffer, std::size_t bytes) {
  auto* words = static_cast<uint4*>(buffer);
  stream_memory<false><<<bytes / bytes_per_block, threads>>>(words, words);
  kernels::cuda::check_launch("stream_memory");
}

void copy_memory(void* to, const void* from, std::size_t bytes) {
  stream_memory<true><<<bytes / bytes_per_block, threads>>>(static_cast<uint4*>(to),
                                                            static_cast<const uint4*>(from));
  kernels::cuda::check_launch("stream_memory");
}

double burn_flops(kernels::Precision precision, int multiprocessors, void* scratch) {
  const int blocks = 16 * multiprocessors;
  launch_as(precision, blocks, "multiply_and_add", [&](auto zero) {
    using Number = decltype(zero);
    multiply_and_add<<<blocks, threads>>>(Number(0.7), static_cast<Number*>(scratch));
  });
  return 2.0 * burn_chains * burn_steps * threads * blocks;
}

}  // namespace cometune::harness::cuda
