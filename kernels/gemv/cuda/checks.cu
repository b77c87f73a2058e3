#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/gemv/cuda/checks.hpp"

namespace cometune::kernels::checks {
namespace {

// These kernels are plain on purpose: they judge the fast ones. One block takes one item of a list.

constexpr int threads = 256;
constexpr int warp_size = 32;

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
  const Matrix matrix = bundle.matrix;
  const std::int64_t row_stride = bundle.row_major ? matrix.leading_dimension : 1;
  const std::int64_t column_stride = bundle.row_major ? 1 : matrix.leading_dimension;
  for (int row = threadIdx.x; row < matrix.rows; row += threads) {
    Exact sums[Bundle::capacity] = {};
    for (int column = 0; column < matrix.columns; ++column) {
      const double element = matrices[matrix.offset + column * column_stride + row * row_stride];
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

__global__ void apply_transfers(const PatternView* patterns, const Transfer* transfers,
                                const Exact* input, Exact* output) {
  const Transfer transfer = transfers[blockIdx.x];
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
                              const Range* vectors, Tally* tallies) {
  const Range vector = vectors[blockIdx.x];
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

/// Calls `launch` with a zero of the precision's type, unless there is nothing to do.
template <class Launch>
void launch_as(Precision precision, std::size_t count, const char* name, Launch launch) {
  if (count == 0) {
    return;
  }
  if (precision == Precision::float64) {
    launch(0.0);
  } else {
    launch(0.0F);
  }
  check_launch(name);
}

}  // namespace

void generate(Precision precision, void* buffer, const Patch* patches, std::size_t count,
              Recipe recipe) {
  launch_as(precision, count, "generate_patches", [&](auto zero) {
    generate_patches<<<count, threads>>>(static_cast<decltype(zero)*>(buffer), patches, recipe);
  });
}

void widen(Precision precision, const void* x, Exact* wide, std::int64_t count) {
  launch_as(precision, count, "widen_numbers", [&](auto zero) {
    widen_numbers<<<(count + threads - 1) / threads, threads>>>(
        static_cast<const decltype(zero)*>(x), wide, count);
  });
}

void add_products(Precision precision, const void* matrices, const Bundle* bundles,
                  std::size_t count, const Exact* input, Exact* output) {
  launch_as(precision, count, "multiply_bundles", [&](auto zero) {
    multiply_bundles<<<count, threads>>>(static_cast<const decltype(zero)*>(matrices), bundles,
                                         input, output);
  });
}

void add_transfers(const PatternView* patterns, const Transfer* transfers, std::size_t count,
                   const Exact* input, Exact* output) {
  if (count > 0) {
    apply_transfers<<<count, threads>>>(patterns, transfers, input, output);
    check_launch("apply_transfers");
  }
}

void compare(Precision precision, const void* y, double factor, const Exact* reference,
             const Range* vectors, std::size_t count, Tally* tallies) {
  launch_as(precision, count, "tally_vectors", [&](auto zero) {
    tally_vectors<<<count, warp_size>>>(static_cast<const decltype(zero)*>(y), factor, reference,
                                        vectors, tallies);
  });
}

}  // namespace cometune::kernels::checks
