#pragma once

#include <cuda_pipeline_primitives.h>

#include "cometune/kernels/cuda/batch/numbers.cuh"

// Where a thread's operands are, and how they reach shared memory.

namespace cometune::kernels::cuda::batch {

/// An item's place within a pack.
template <typename Item>
__device__ int phase_of(const Item* item) {
  return reinterpret_cast<std::uintptr_t>(item) % pack_bytes / sizeof(Item);
}

/// What one team takes. Its matrix may lie past the batch's end.
struct Tile {
  __device__ Tile(const Launch& launch, unsigned block, int team) {
    const DirectedBatch& batch = launch.batch;
    const Tiling& tiling = launch.tiling;
    const unsigned pieces = tiling.output_tiles * tiling.splits;
    const unsigned group = pieces == 1 ? block : block / pieces;
    const unsigned piece = block - group * pieces;
    split = tiling.splits == 1 ? 0 : piece / tiling.output_tiles;
    first_output = (piece - split * tiling.output_tiles) * tiling.tile_outputs;
    outputs = min(tiling.tile_outputs, batch.outputs - first_output);
    first_term = split * tiling.split_terms;
    terms = min(tiling.split_terms, batch.terms - first_term);

    const std::uint64_t index = std::uint64_t{group} * tiling.teams + team;
    // The usual cases need no division.
    matrix = tiling.vector_tiles == 1      ? index
             : index < tiling.vector_tiles ? 0
                                           : index / tiling.vector_tiles;
    const std::int64_t first_vector = (index - matrix * tiling.vector_tiles) * tiling.tile_vectors;
    first_product = matrix * batch.vectors + first_vector;
    const bool exists = matrix < batch.count && team < tiling.teams;
    vectors = exists ? min(std::int64_t{tiling.tile_vectors}, batch.vectors - first_vector) : 0;
  }

  std::int64_t matrix;
  std::int64_t first_product;
  int vectors;  ///< 0 for a team without work
  int first_output;
  int outputs;
  int split;
  int first_term;
  int terms;
};

/// The tile's first entry.
template <typename Entry>
__device__ const Entry* corner_of(const Launch& launch, const Tile& tile) {
  const DirectedBatch& batch = launch.batch;
  const Entry* matrix =
      launch.by_pointers
          ? static_cast<const Entry* const*>(launch.matrices)[batch.matrices_before + tile.matrix]
          : static_cast<const Entry*>(launch.matrices) + batch.offset + tile.matrix * batch.step;
  return matrix + tile.first_output * batch.output_stride() + tile.first_term * batch.term_stride();
}

/// The tile's first term of one of its vectors.
template <typename Number>
__device__ const Number* input_of(const Launch& launch, const Tile& tile, int vector) {
  const DirectedBatch& batch = launch.batch;
  const std::int64_t product = tile.first_product + vector;
  const Number* input =
      launch.by_pointers
          ? static_cast<const Number* const*>(launch.input)[batch.products_before + product]
          : static_cast<const Number*>(launch.input) + batch.from + product * batch.terms;
  return input + tile.first_term;
}

/// Where a product's sums go.
template <typename Number>
class Output {
 public:
  /// The product's place in y.
  __device__ Output(const Launch& launch, std::int64_t product)
      : first_(launch.by_pointers
                   ? static_cast<Number**>(launch.output)[launch.batch.products_before + product]
                   : static_cast<Number*>(launch.output) + launch.batch.to +
                         product * launch.batch.outputs),
        alpha_(launch.scalars.alpha),
        beta_(launch.scalars.beta) {}

  /// From the tile's first output on, in y or among the partial sums.
  __device__ Output(const Launch& launch, const Tile& tile, int vector)
      : Output(launch, tile.first_product + vector) {
    if (launch.tiling.splits > 1) {
      const std::int64_t product =
          tile.split * launch.batch.products() + tile.first_product + vector;
      first_ = static_cast<Number*>(launch.partial_sums) + product * launch.batch.outputs;
      alpha_ = 1;
      beta_ = 0;
    }
    first_ += tile.first_output;
  }

  __device__ void write(std::int64_t index, Number sum) const {
    first_[index] = beta_ == 0 ? alpha_ * sum : alpha_ * sum + beta_ * first_[index];
  }

  __device__ Number* first() const { return first_; }
  __device__ int phase() const { return phase_of(first_); }

  /// Of `count` sums that belong at `offset`, writes those that lie in the pack from `first` on.
  __device__ void write_pack(std::int64_t offset, const Number* sums, int first, int count) const {
    constexpr int pack = pack_bytes / sizeof(Number);
    using Pack = Run<Number, pack>;
    if (first < 0 || first + pack > count) {
#pragma unroll
      for (int index = 0; index < pack; ++index) {
        if (first + index >= 0 && first + index < count) {
          write(offset + first + index, sums[first + index]);
        }
      }
      return;
    }
    Pack& place = *reinterpret_cast<Pack*>(first_ + offset + first);
    Pack results = *reinterpret_cast<const Pack*>(sums + first);
#pragma unroll
    for (Number& result : results.at) {
      result = alpha_ * result;
    }
    if (beta_ != 0) {
      const Pack old = place;
#pragma unroll
      for (int index = 0; index < pack; ++index) {
        results.at[index] = results.at[index] + beta_ * old.at[index];
      }
    }
    place = results;
  }

 private:
  Number* first_;
  RealOf<Number> alpha_;
  RealOf<Number> beta_;
};

/// Divides by a multiplication. Exact while dividend · divisor is below 2³¹.
class Divisor {
 public:
  __device__ explicit Divisor(unsigned divisor) : inverse_((0x7fffffffU + divisor) / divisor) {}

  __device__ friend int operator/(int dividend, Divisor divisor) {
    return __umulhi(2 * dividend, divisor.inverse_);
  }

 private:
  unsigned inverse_;
};

/// The block, or else those `threads`, start to copy `count` items to `room`, which has
/// `staging_bytes` and starts on a pack. Returns where the first will be. They are there after
/// `finish_copies`.
template <typename Item>
__device__ const Item* start_copy(void* room, const Item* from, int count, int thread = threadIdx.x,
                                  int threads = blockDim.x) {
  constexpr int pack = pack_bytes / sizeof(Item);
  const int phase = phase_of(from);
  Item* to = static_cast<Item*>(room) + phase;
  const int head = min((pack - phase) % pack, count);
  const int tail = head + (count - head) / pack * pack;
  for (int index = head + pack * thread; index < tail; index += pack * threads) {
    __pipeline_memcpy_async(to + index, from + index, pack_bytes);
  }
  const int loose = thread < head ? thread : tail + thread - head;
  if (loose < count) {
    if constexpr (sizeof(Item) >= 4) {
      __pipeline_memcpy_async(to + loose, from + loose, sizeof(Item));
    } else {
      to[loose] = from[loose];
    }
  }
  return to;
}

/// From Hopper on, the launch that adds the splits can start before this one ends, and wait inside.
__device__ inline void let_next_launch_start() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
#endif
}

__device__ inline void wait_for_last_launch() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
#endif
}

__device__ inline void finish_copies() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
}

}  // namespace cometune::kernels::cuda::batch
