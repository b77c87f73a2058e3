// A counting sort. The histories have counted the records of each key; a scan turns those counts
// into starts, and each record then takes the next place of its key.

#include <algorithm>

#include "cometune/base/cuda/check.hpp"
#include "cometune/solver/comet/response/cuda/records.hpp"
#include "cometune/solver/comet/response/cuda/warp.cuh"

namespace cometune::response::cuda {
namespace {

constexpr int scan_threads = 512;

/// The sum of the values of the block's earlier threads (Hillis and Steele, 1986).
__device__ unsigned sum_before(unsigned value) {
  __shared__ unsigned sums[scan_threads];
  sums[threadIdx.x] = value;
  for (unsigned distance = 1; distance < scan_threads; distance *= 2) {
    __syncthreads();
    const unsigned earlier = threadIdx.x >= distance ? sums[threadIdx.x - distance] : 0;
    __syncthreads();
    sums[threadIdx.x] += earlier;
  }
  return sums[threadIdx.x] - value;
}

/// Block b scans the keys of batch b's scores, and one more block those of all exits.
__global__ void __launch_bounds__(scan_threads) find_starts(const __grid_constant__ Chunk chunk) {
  const int batch = static_cast<int>(blockIdx.x);
  const bool of_exits = batch == batch_count;
  const Keys& keys = chunk.keys;
  const int count = of_exits ? batch_count * keys.exits_of_batch() : keys.of_score({1, 0, 0});
  const auto counter = [&](int rank) -> unsigned& {
    return chunk.counters[of_exits ? keys.of_exit({rank % batch_count, 0, rank / batch_count})
                                   : keys.of_score({batch, 0, rank})];
  };
  const int per_thread = (count + scan_threads - 1) / scan_threads;
  const int first = static_cast<int>(threadIdx.x) * per_thread;
  const int end = min(count, first + per_thread);

  __shared__ unsigned of_earlier_batches;
  if (threadIdx.x == 0) {
    of_earlier_batches = 0;
  }
  __syncthreads();
  for (int region = static_cast<int>(threadIdx.x); region < chunk.blocks; region += scan_threads) {
    if (!of_exits && region % batch_count < batch) {
      atomicAdd(&of_earlier_batches, chunk.filled[region].records);
    }
  }
  unsigned own = 0;
  for (int rank = first; rank < end; ++rank) {
    own += counter(rank);
  }
  unsigned start = sum_before(own);
  start += of_earlier_batches;
  for (int rank = first; rank < end; ++rank) {
    const unsigned records = counter(rank);
    counter(rank) = start;
    start += records;
  }
}

/// The next place of that key. A few keys have most of the records, so the threads of a warp that
/// come here together with one key ask for their places together.
__device__ unsigned take_place(const Chunk& chunk, int key) {
  const unsigned peers = __match_any_sync(__activemask(), key);
  const unsigned earlier = __popc(peers & ((1U << threadIdx.x % warp_size) - 1));
  const unsigned first = earlier == 0 ? atomicAdd(&chunk.counters[key], __popc(peers)) : 0;
  return __shfl_sync(peers, first, __ffs(static_cast<int>(peers)) - 1) + earlier;
}

constexpr int sort_threads = 256;
constexpr int sorted_per_thread = 4;

/// blockIdx.x picks a region, and blockIdx.y a run of its records.
__global__ void sort_scores(const __grid_constant__ Chunk chunk) {
  const Record* region = chunk.records + blockIdx.x * chunk.room.records;
  const unsigned first = blockIdx.y * sort_threads * sorted_per_thread;
  const unsigned end =
      min(chunk.filled[blockIdx.x].records, first + sort_threads * sorted_per_thread);
  for (unsigned index = first + threadIdx.x; index < end; index += sort_threads) {
    const Record record = region[index];
    chunk.sorted_scores[take_place(chunk, record.key)] = record;
  }
}

constexpr int most_factor_threads = 128;

/// Between the factors of two threads in shared memory. An odd stride spreads them over the banks.
COMETUNE_HOST_DEVICE int staged_stride(const Chunk& chunk) {
  return chunk.basis.factor_count() | 1;
}

/// Writes the factors at a point of a face to that row of the table, unless the row is negative.
/// All threads of the block call this together, and share the writing so that it is coalesced.
__device__ void write_factors(const Chunk& chunk, int face, FacePoint point, int row,
                              float* table) {
  extern __shared__ double staged[];
  __shared__ int rows[most_factor_threads];
  rows[threadIdx.x] = row;
  if (row >= 0) {
    chunk.basis.evaluate_factors(face >= chunk.mesh.shape.sides, point,
                                 staged + threadIdx.x * staged_stride(chunk));
  }
  __syncthreads();
  constexpr unsigned sector = 8;
  for (unsigned owner = threadIdx.x / sector; owner < blockDim.x; owner += blockDim.x / sector) {
    if (rows[owner] < 0) {
      continue;
    }
    const double* from = staged + owner * staged_stride(chunk);
    float* to = table + std::int64_t{rows[owner]} * chunk.factor_stride();
    for (int factor = static_cast<int>(threadIdx.x % sector); factor < chunk.factor_stride();
         factor += sector) {
      to[factor] = factor < chunk.basis.factor_count() ? static_cast<float>(from[factor]) : 0;
    }
  }
}

/// Draws the entries again. blockIdx.y picks the batch.
__global__ void evaluate_entries(const __grid_constant__ Chunk chunk) {
  const int batch = static_cast<int>(blockIdx.y);
  const auto history = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const int face = chunk.source.face;
  transport::RandomStream random = chunk.stream(batch, history);
  const transport::Neutron entering = transport::sample_entry(chunk.mesh.shape, face, 0, random);
  const int row = history < chunk.slices[batch].histories ? chunk.entry(batch, history) : -1;
  write_factors(chunk, face, face_point(chunk.mesh.shape, face, entering), row,
                chunk.entry_factors);
}

/// blockIdx.y picks a region, and blockIdx.x a run of its exits.
__global__ void sort_exits(const __grid_constant__ Chunk chunk) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  Exit exit;
  int row = -1;
  if (index < chunk.filled[blockIdx.y].exits) {
    exit = chunk.exits[blockIdx.y * chunk.room.exits + index];
    row = static_cast<int>(take_place(chunk, exit.record.key));
    chunk.sorted_exits[row] = exit.record;
  }
  const int face = chunk.keys.exit_target(exit.record.key).row / chunk.basis.groups.count;
  write_factors(chunk, face, exit.point, row, chunk.exit_factors);
}

}  // namespace

void sort_records(const Chunk& chunk, const ChunkState& state, cudaStream_t stream) {
  find_starts<<<batch_count + 1, scan_threads, 0, stream>>>(chunk);
  const dim3 score_grid(chunk.blocks,
                        blocks_for(state.most.records, sort_threads * sorted_per_thread));
  sort_scores<<<score_grid, sort_threads, 0, stream>>>(chunk);

  // Any GPU gives a block 48 KiB of shared memory without being asked.
  constexpr unsigned room = 47 << 10;
  const unsigned point_bytes = staged_stride(chunk) * sizeof(double);
  const unsigned threads = std::min<unsigned>(most_factor_threads, room / point_bytes / 8 * 8);
  const dim3 entry_grid(blocks_for(chunk.longest_slice, threads), batch_count);
  evaluate_entries<<<entry_grid, threads, threads * point_bytes, stream>>>(chunk);
  if (state.all.exits > 0) {
    const dim3 exit_grid(blocks_for(state.most.exits, threads), chunk.blocks);
    sort_exits<<<exit_grid, threads, threads * point_bytes, stream>>>(chunk);
  }
  check_launch("the sorting of response records");
}

}  // namespace cometune::response::cuda
