#include <algorithm>

#include "cometune/base/cuda/check.hpp"
#include "cometune/solver/comet/response/cuda/records.hpp"

namespace cometune::response::cuda {
namespace {

constexpr int threads = 256;
constexpr int warp_size = 32;

/// The shared memory that a block may have on any GPU without asking.
constexpr int shared_bytes = 48 << 10;

/// Between the factors of two records in shared memory. An odd stride spreads them over the banks.
COMETUNE_HOST_DEVICE int factor_stride(const Chunk& chunk) {
  return chunk.basis.factor_count() | 1;
}

/// Where a history of that key's batch entered.
__device__ FacePoint entry_point(const Chunk& chunk, int key, int history) {
  transport::RandomStream random = chunk.stream(chunk.keys.batch(key), history);
  const transport::Neutron entering =
      sample_entry(chunk.mesh.shape, chunk.source.face, chunk.source.group, random);
  return face_point(chunk.mesh.shape, chunk.source.face, entering);
}

/// Writes factors whose products are `scale` times the functions at a point of a face.
__device__ void write_factors(const Chunk& chunk, int face, FacePoint point, double scale,
                              double* factors) {
  chunk.basis.evaluate_factors(face >= chunk.mesh.shape.sides, point, factors);
  for (int index = chunk.basis.places.count; index < chunk.basis.factor_count(); ++index) {
    factors[index] *= scale;
  }
}

/// A key's rows in the sums of the source, and in the low-order sums of its batch.
class Destination {
 public:
  __device__ Destination(const Chunk& chunk, int key)
      : chunk_(chunk),
        whole_(chunk.sums + chunk.keys.offset(key, chunk.keys.layout)),
        of_batch_(chunk.batch_sums + chunk.keys.batch(key) * chunk.batch_layout.size() +
                  chunk.keys.offset(key, chunk.batch_layout)) {}

  __device__ void add(int row, int column, double sum) const {
    const int higher = max(row, column);
    if (higher < chunk_.basis.size) {
      atomicAdd(whole_ + row * chunk_.keys.layout.width() + column, sum);
    }
    if (higher < chunk_.batch_layout.functions) {
      atomicAdd(of_batch_ + row * chunk_.batch_layout.width() + column, sum);
    }
  }

 private:
  const Chunk& chunk_;
  double* whole_;
  double* of_batch_;
};

constexpr int sorted_per_thread = 8;

/// blockIdx.x picks a region, and blockIdx.y a run of its records.
__global__ void sort_records(const __grid_constant__ Chunk chunk) {
  const Record* region = chunk.records + blockIdx.x * chunk.record_room;
  const unsigned first = blockIdx.y * threads * sorted_per_thread;
  const unsigned end = min(chunk.record_counts[blockIdx.x], first + threads * sorted_per_thread);
  for (unsigned index = first + threadIdx.x; index < end; index += threads) {
    const Record record = region[index];
    chunk.sorted[atomicAdd(&chunk.counters[record.key], 1)] = record;
  }
}

constexpr int tile = 96;  // functions
constexpr int score_warps = 4;
constexpr unsigned scores_per_warp = 512;

/// One lane's sums for the present key: every 32nd function of the tile that blockIdx.y picks.
class ScoreSums {
 public:
  __device__ explicit ScoreSums(const Chunk& chunk) : chunk_(chunk) {
#pragma unroll
    for (int slot = 0; slot < slots; ++slot) {
      moments_[slot] = chunk.basis.moments[min(function(slot), chunk.basis.size - 1)];
      moments_[slot].heading += chunk.basis.places.count;
    }
  }

  __device__ void add(const double* factors) {
#pragma unroll
    for (int slot = 0; slot < slots; ++slot) {
      sums_[slot] += factors[moments_[slot].place] * factors[moments_[slot].heading];
    }
  }

  __device__ void flush(int key) {
    const Destination destination(chunk_, key);
#pragma unroll
    for (int slot = 0; slot < slots; ++slot) {
      destination.add(0, function(slot), sums_[slot]);
      sums_[slot] = 0;
    }
  }

 private:
  static constexpr int slots = tile / warp_size;

  __device__ static int function(int slot) {
    return static_cast<int>(blockIdx.y * tile + threadIdx.x % warp_size) + slot * warp_size;
  }

  const Chunk& chunk_;
  Moment moments_[slots];
  double sums_[slots] = {};
};

/// A warp takes a run of records, `staged` at a time: each lane writes the factors of one, and then
/// all lanes add their products.
__global__ void __launch_bounds__(score_warps* warp_size)
    add_scores(const __grid_constant__ Chunk chunk, unsigned count, int staged) {
  extern __shared__ double shared_factors[];
  const int lane = static_cast<int>(threadIdx.x) % warp_size;
  const int warp = static_cast<int>(threadIdx.x) / warp_size;
  const int stride = factor_stride(chunk);
  double* stage = shared_factors + warp * staged * stride;
  const unsigned first = (blockIdx.x * score_warps + warp) * scores_per_warp;
  const unsigned end = min(count, first + scores_per_warp);

  ScoreSums sums(chunk);
  for (unsigned next = first; next < end;) {
    const int key = chunk.sorted[next].key;
    // Sorting has moved each key's counter to the end of its records.
    const unsigned key_end = min(end, chunk.counters[key]);
    while (next < key_end) {
      const auto present = static_cast<int>(min(key_end - next, staged));
      if (lane < present) {
        const Record record = chunk.sorted[next + lane];
        write_factors(chunk, chunk.source.face, entry_point(chunk, key, record.item), record.value,
                      stage + lane * stride);
      }
      __syncwarp();
#pragma unroll 4
      for (int index = 0; index < present; ++index) {
        sums.add(stage + index * stride);
      }
      __syncwarp();
      next += present;
    }
    sums.flush(key);
  }
}

constexpr int tile_threads = 16;
constexpr int per_thread = tile / tile_threads;
constexpr unsigned exits_per_block = 1024;

/// The functions at 16 exits, and at their entries.
struct ExitValues {
  double at_exit[tile_threads][tile];
  double at_entry[tile_threads][tile];
};

/// One thread's sums in the 96 × 96 tile of outer products that blockIdx.y and .z pick:
///
///                entry function →
///   exit       ┌ t t t … ┐        thread t keeps 6 × 6 sums, 16 apart each way
///   function ↓ └ t t t … ┘
class ExitSums {
 public:
  __device__ explicit ExitSums(const Chunk& chunk) : chunk_(chunk) {}

  /// Adds up to 16 exits. All threads of the block call this together.
  __device__ void add(const double* exits, const double* entries, int count, ExitValues& values) {
    const int start = down() * factor_stride(chunk_);
    for (int offset = across(); offset < tile && down() < count; offset += tile_threads) {
      values.at_exit[down()][offset] = value(first_row() + offset, exits + start);
      values.at_entry[down()][offset] = value(first_column() + offset, entries + start);
    }
    __syncthreads();
#pragma unroll 2
    for (int exit = 0; exit < count; ++exit) {
#pragma unroll
      for (int cell = 0; cell < cells; ++cell) {
        sums_[cell] += values.at_exit[exit][row(cell)] * values.at_entry[exit][column(cell)];
      }
    }
    __syncthreads();
  }

  __device__ void flush(int key) const {
    const Destination destination(chunk_, key);
#pragma unroll
    for (int cell = 0; cell < cells; ++cell) {
      destination.add(first_row() + row(cell), first_column() + column(cell), sums_[cell]);
    }
  }

 private:
  static constexpr int cells = per_thread * per_thread;

  __device__ static int down() { return static_cast<int>(threadIdx.x) / tile_threads; }
  __device__ static int across() { return static_cast<int>(threadIdx.x) % tile_threads; }
  __device__ static int first_row() { return static_cast<int>(blockIdx.y) * tile; }
  __device__ static int first_column() { return static_cast<int>(blockIdx.z) * tile; }
  __device__ static int row(int cell) { return cell / per_thread * tile_threads + down(); }
  __device__ static int column(int cell) { return cell % per_thread * tile_threads + across(); }

  __device__ double value(int function, const double* factors) const {
    return chunk_.basis.from_factors(min(function, chunk_.basis.size - 1), factors);
  }

  const Chunk& chunk_;
  double sums_[cells] = {};
};

/// A block takes a run of exits, `staged` at a time. That many threads write the factors at the
/// exits, and as many those at the entries.
__global__ void __launch_bounds__(threads, 2)
    add_exits(const __grid_constant__ Chunk chunk, unsigned begin, unsigned end, int staged) {
  extern __shared__ double shared_factors[];
  __shared__ ExitValues values;
  const int stride = factor_stride(chunk);
  const int thread = static_cast<int>(threadIdx.x);
  unsigned next = begin + blockIdx.x * exits_per_block;
  end = min(end, next + exits_per_block);

  while (next < end) {
    const int key = chunk.sorted[next].key;
    const unsigned key_end = min(end, chunk.counters[key]);
    ExitSums sums(chunk);
    while (next < key_end) {
      const auto present = static_cast<int>(min(key_end - next, staged));
      if (thread < 2 * staged && thread % staged < present) {
        const Record record = chunk.sorted[next + thread % staged];
        const Exit exit = chunk.exits[record.item];
        const bool at_exit = thread < staged;
        write_factors(chunk, at_exit ? exit.face : chunk.source.face,
                      at_exit ? exit.point : entry_point(chunk, key, exit.history),
                      at_exit ? record.value : 1, shared_factors + thread * stride);
      }
      __syncthreads();
      for (int first = 0; first < present; first += tile_threads) {
        sums.add(shared_factors + first * stride, shared_factors + (staged + first) * stride,
                 min(present - first, tile_threads), values);
      }
      next += present;
    }
    sums.flush(key);
  }
}

unsigned blocks_for(unsigned items, unsigned items_per_block) {
  return (items + items_per_block - 1) / items_per_block;
}

}  // namespace

void tally_records(const Chunk& chunk, const ChunkState& state, unsigned scores, unsigned used,
                   cudaStream_t stream) {
  const dim3 sort_grid(chunk.blocks, blocks_for(state.most_records, threads * sorted_per_thread));
  sort_records<<<sort_grid, threads, 0, stream>>>(chunk);

  const unsigned tiles = blocks_for(chunk.basis.size, tile);
  const int factor_bytes = factor_stride(chunk) * static_cast<int>(sizeof(double));
  const int staged_scores = std::min(warp_size, shared_bytes / (score_warps * factor_bytes));
  const dim3 score_grid(blocks_for(scores, score_warps * scores_per_warp), tiles);
  add_scores<<<score_grid, score_warps * warp_size, score_warps * staged_scores * factor_bytes,
               stream>>>(chunk, scores, staged_scores);

  if (used > scores) {
    constexpr int room = shared_bytes - sizeof(ExitValues);
    const int staged = std::min(2 * warp_size, room / (2 * factor_bytes));
    const dim3 grid(blocks_for(used - scores, exits_per_block), tiles, tiles);
    add_exits<<<grid, threads, 2 * staged * factor_bytes, stream>>>(chunk, scores, used, staged);
  }
  check_launch("response tallies");
}

}  // namespace cometune::response::cuda
