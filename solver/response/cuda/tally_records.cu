#include "cometune/kernels/cuda/check.hpp"
#include "cometune/solver/response/cuda/records.hpp"

namespace cometune::response::cuda {
namespace {

constexpr int threads = 256;
constexpr int warp_size = 32;

__device__ unsigned thread_index() {
  return blockIdx.x * threads + threadIdx.x;
}

__device__ const double* factors_of(const Chunk& chunk, int crossing) {
  return chunk.factors + std::int64_t{crossing} * chunk.basis.factor_count();
}

__global__ void evaluate_factors(const __grid_constant__ Chunk chunk, unsigned count) {
  const unsigned index = thread_index();
  if (index < count) {
    const Crossing crossing = chunk.crossings[index];
    chunk.basis.evaluate_factors(crossing.face >= chunk.mesh.shape.sides, crossing.point,
                                 chunk.factors + std::int64_t{index} * chunk.basis.factor_count());
  }
}

__global__ void sort_records(const __grid_constant__ Chunk chunk, unsigned count) {
  const unsigned index = thread_index();
  if (index < count) {
    const Record record = chunk.records[index];
    if (record.key >= 0) {
      chunk.sorted[atomicAdd(&chunk.counters[record.key * counter_stride], 1)] = record;
    }
  }
}

/// One lane's running sum for the low-order sums of a batch. Records of one key come roughly in
/// the order of their histories, so the place seldom changes.
class BatchSum {
 public:
  __device__ BatchSum(const Chunk& chunk, int offset) : chunk_(chunk), offset_(offset) {}

  __device__ void add(int key, int entry, double value) {
    const std::int64_t history = chunk_.first_history + entry;
    if (key != key_ || history < batch_start_ || history >= batch_end_) {
      flush();
      key_ = key;
      batch_ = chunk_.source.batch_of(history);
      batch_start_ = chunk_.source.first_history(batch_);
      batch_end_ = chunk_.source.first_history(batch_ + 1);
    }
    sum_ += value;
  }

  __device__ void flush() {
    if (sum_ != 0) {
      const TallyLayout& layout = chunk_.batch_layout;
      atomicAdd(
          chunk_.batch_sums + batch_ * layout.size() + chunk_.keys.offset(key_, layout) + offset_,
          sum_);
      sum_ = 0;
    }
  }

 private:
  const Chunk& chunk_;
  int offset_;  ///< from the start of a key's sums
  int key_ = -1;
  int batch_ = 0;
  std::int64_t batch_start_ = 0;
  std::int64_t batch_end_ = 0;
  double sum_ = 0;
};

constexpr unsigned scores_per_warp = 128;

/// A warp takes a run of records and a lane one function; blockIdx.y picks 32 functions.
__global__ void add_scores(const __grid_constant__ Chunk chunk, unsigned count) {
  const unsigned first = thread_index() / warp_size * scores_per_warp;
  const int function = static_cast<int>(blockIdx.y * warp_size + threadIdx.x % warp_size);
  if (first >= count || function >= chunk.basis.size) {
    return;
  }
  int key = chunk.sorted[first].key;
  double sum = 0;
  BatchSum of_batch(chunk, function);
  const auto flush = [&] {
    atomicAdd(chunk.sums + chunk.keys.offset(key, chunk.keys.layout) + function, sum);
    sum = 0;
  };
#pragma unroll 4
  for (unsigned index = first; index < min(first + scores_per_warp, count); ++index) {
    const Record record = chunk.sorted[index];
    if (record.key != key) {
      flush();
      key = record.key;
    }
    const double term =
        record.value * chunk.basis.from_factors(function, factors_of(chunk, record.crossing));
    sum += term;
    if (function < chunk.batch_layout.functions) {
      of_batch.add(key, record.crossing, term);
    }
  }
  flush();
  of_batch.flush();
}

constexpr int tile_threads = 16;
constexpr int per_thread = 6;
constexpr int tile = tile_threads * per_thread;
constexpr int exits_per_stage = 16;
constexpr unsigned exits_per_block = 512;

/// A block takes a run of exits, and blockIdx.y and .z a 96 × 96 tile of their outer products:
///
///                entry function →          16 exits at a time are staged in shared memory;
///   exit       ┌ t t t … ┐                 thread t keeps 6 × 6 sums, 16 apart each way, and
///   function ↓ └ t t t … ┘                 adds them to the tally when the key changes.
__global__ void __launch_bounds__(threads)
    add_exits(const __grid_constant__ Chunk chunk, unsigned begin, unsigned end) {
  __shared__ double at_exit[exits_per_stage][tile];
  __shared__ double at_entry[exits_per_stage][tile];
  const int down = static_cast<int>(threadIdx.x) / tile_threads;
  const int across = static_cast<int>(threadIdx.x) % tile_threads;
  const int first_row = static_cast<int>(blockIdx.y) * tile;
  const int first_column = static_cast<int>(blockIdx.z) * tile;
  const int functions = chunk.basis.size;
  const auto value = [&](int function, int crossing) {
    return function < functions ? chunk.basis.from_factors(function, factors_of(chunk, crossing))
                                : 0;
  };

  unsigned next = begin + blockIdx.x * exits_per_block;
  end = min(end, next + exits_per_block);
  while (next < end) {
    const int key = chunk.sorted[next].key;
    // Sorting has moved each key's counter to the end of its records.
    const unsigned key_end = min(end, chunk.counters[key * counter_stride]);
    double sums[per_thread][per_thread] = {};
    for (; next < key_end; next = min(next + exits_per_stage, key_end)) {
      const Record record = next + down < key_end ? chunk.sorted[next + down] : Record{};
      const int entry = chunk.crossings[record.crossing].entry;
      __syncthreads();
      for (int offset = across; offset < tile; offset += tile_threads) {
        at_exit[down][offset] = record.value * value(first_row + offset, record.crossing);
        at_entry[down][offset] = value(first_column + offset, entry);
      }
      __syncthreads();
#pragma unroll 2
      for (int staged = 0; staged < exits_per_stage; ++staged) {
#pragma unroll
        for (int cell = 0; cell < per_thread * per_thread; ++cell) {
          sums[cell / per_thread][cell % per_thread] +=
              at_exit[staged][cell / per_thread * tile_threads + down] *
              at_entry[staged][cell % per_thread * tile_threads + across];
        }
      }
    }

    double* target = chunk.sums + chunk.keys.offset(key, chunk.keys.layout);
#pragma unroll
    for (int cell = 0; cell < per_thread * per_thread; ++cell) {
      const int row = first_row + cell / per_thread * tile_threads + down;
      const int column = first_column + cell % per_thread * tile_threads + across;
      if (row < functions && column < functions) {
        atomicAdd(target + row * chunk.keys.layout.width() + column,
                  sums[cell / per_thread][cell % per_thread]);
      }
    }
  }
}

constexpr unsigned exits_per_warp = 64;

/// A warp takes a run of exits, and a lane one pair of low-order functions.
__global__ void add_exits_to_batches(const __grid_constant__ Chunk chunk, unsigned begin,
                                     unsigned end) {
  const TallyLayout& layout = chunk.batch_layout;
  const int row = static_cast<int>(threadIdx.x) % warp_size / layout.functions;
  const int column = static_cast<int>(threadIdx.x) % warp_size % layout.functions;
  const unsigned first = begin + thread_index() / warp_size * exits_per_warp;
  if (row >= layout.functions) {
    return;
  }
  BatchSum sum(chunk, row * layout.width() + column);
  for (unsigned index = first; index < min(first + exits_per_warp, end); ++index) {
    const Record record = chunk.sorted[index];
    const int entry = chunk.crossings[record.crossing].entry;
    sum.add(record.key, entry,
            record.value * chunk.basis.from_factors(row, factors_of(chunk, record.crossing)) *
                chunk.basis.from_factors(column, factors_of(chunk, entry)));
  }
  sum.flush();
}

unsigned blocks_for(unsigned items, unsigned items_per_block) {
  return (items + items_per_block - 1) / items_per_block;
}

}  // namespace

void tally_records(const Chunk& chunk, const ChunkState& state, unsigned scores, unsigned used) {
  constexpr unsigned warps = threads / warp_size;
  const unsigned crossings = chunk.histories + state.exits;
  const unsigned exits = used - scores;
  evaluate_factors<<<blocks_for(crossings, threads), threads>>>(chunk, crossings);
  sort_records<<<blocks_for(state.records, threads), threads>>>(chunk, state.records);

  const dim3 score_grid(blocks_for(scores, warps * scores_per_warp),
                        blocks_for(chunk.basis.size, warp_size));
  add_scores<<<score_grid, threads>>>(chunk, scores);
  if (exits > 0) {
    const unsigned tiles = blocks_for(chunk.basis.size, tile);
    add_exits<<<dim3(blocks_for(exits, exits_per_block), tiles, tiles), threads>>>(chunk, scores,
                                                                                   used);
    add_exits_to_batches<<<blocks_for(exits, warps * exits_per_warp), threads>>>(chunk, scores,
                                                                                 used);
  }
  kernels::cuda::check_launch("response tallies");
}

}  // namespace cometune::response::cuda
