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
    sum += record.value * chunk.basis.from_factors(function, factors_of(chunk, record.crossing));
  }
  flush();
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

constexpr unsigned batch_items_per_warp = 64;

/// The few low-order sums of each batch. Items are the entries, then the sorted exits. A warp takes
/// a run of them, and a lane one pair of functions.
__global__ void add_to_batches(const __grid_constant__ Chunk chunk, unsigned first_exit,
                               unsigned items) {
  const TallyLayout& layout = chunk.batch_layout;
  const int row = static_cast<int>(threadIdx.x) % warp_size / layout.functions;
  const int column = static_cast<int>(threadIdx.x) % warp_size % layout.functions;
  const unsigned first = thread_index() / warp_size * batch_items_per_warp;
  if (row >= layout.functions) {
    return;
  }
  double* target = nullptr;
  double sum = 0;
  for (unsigned item = first; item < min(first + batch_items_per_warp, items); ++item) {
    const bool is_entry = item < chunk.histories;
    if (is_entry && row > 0) {
      continue;
    }
    const Record record = is_entry ? Record{0, static_cast<int>(item), 1}
                                   : chunk.sorted[first_exit + item - chunk.histories];
    const int entry = chunk.crossings[record.crossing].entry;
    const int batch = chunk.source.batch_of(chunk.first_history + entry);
    const std::int64_t offset =
        is_entry ? layout.offset(0, layout.source_row()) : chunk.keys.offset(record.key, layout);
    double* place =
        chunk.batch_sums + batch * layout.size() + offset + row * layout.width() + column;
    if (place != target && target != nullptr) {
      atomicAdd(target, sum);
      sum = 0;
    }
    target = place;
    sum += record.value * chunk.basis.from_factors(row, factors_of(chunk, record.crossing)) *
           chunk.basis.from_factors(column, factors_of(chunk, entry));
  }
  if (target != nullptr) {
    atomicAdd(target, sum);
  }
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
  }
  const unsigned items = chunk.histories + exits;
  add_to_batches<<<blocks_for(items, warps * batch_items_per_warp), threads>>>(chunk, scores,
                                                                               items);
  kernels::cuda::check_launch("response tallies");
}

}  // namespace cometune::response::cuda
