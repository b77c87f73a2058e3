// A matrix with many vectors. A thread keeps the sums of some outputs of four vectors. A warp's
// lanes have other vectors and the same outputs, so they all read the same entries from shared
// memory.
//
// A block stays for many tiles, and copies the next chunk of terms while it sums one. The sums
// leave through shared memory too, over the inputs that they came from.
//
//     entries │ entries │ inputs 0 │        │ inputs 1 │
//                       └─── sums after 0 ──┘
//                                  └─── sums after 1 ──┘
#include <algorithm>

#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/batch/addresses.cuh"
#include "cometune/kernels/cuda/rates.hpp"

namespace cometune::kernels::cuda::batch {
namespace {

constexpr int thread_vectors = tiled_vectors_per_thread;

/// The rest of the memory's line comes into the L2 cache too, for the next chunk.
__device__ void start_pack(void* to, const void* from) {
#if __CUDA_ARCH__ >= 800
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(to));
  asm volatile("cp.async.cg.shared.global.L2::256B [%0], [%1], 16;" ::"r"(address), "l"(from)
               : "memory");
#else
  __pipeline_memcpy_async(to, from, pack_bytes);
#endif
}

/// Starts to copy `terms` terms of each vector. Returns where the first will be.
template <typename Number>
__device__ const Number* start_inputs(Number* room, const Number* inputs,
                                      const DirectedBatch& batch, const Tile& tile, int terms) {
  constexpr int pack = pack_bytes / sizeof(Number);
  const int stride = staged_stride(terms, batch.terms, pack);
  if (stride == terms && terms == batch.terms) {
    return start_copy(room, inputs, tile.vectors * terms);
  }
  // Whole packs come, with whatever else is in them. At the batch's two ends that is not ours to
  // read.
  const int phase = phase_of(inputs);
  const bool are_packs = phase == 0 && batch.terms % pack == 0;
  const int slots = (terms + (are_packs ? 0 : 2 * pack - 2)) / pack;
  const int first_safe = tile.first_product == 0 && !are_packs ? 1 : 0;
  const int end_safe =
      tile.vectors - (tile.first_product + tile.vectors == batch.products() && !are_packs ? 1 : 0);
  const Divisor per_vector(slots);
#pragma unroll 2
  for (int index = threadIdx.x; index < tile.vectors * slots; index += blockDim.x) {
    const int vector = index / per_vector;
    const unsigned start = phase + vector * stride;
    const int first = (index - vector * slots) * pack - static_cast<int>(start % pack);
    Number* to = room + start + first;
    const Number* from = inputs + std::int64_t{vector} * batch.terms + first;
    if (vector < first_safe || vector >= end_safe) {
      for (int term = max(-first, 0); term < min(pack, terms - first); ++term) {
        __pipeline_memcpy_async(to + term, from + term, sizeof(Number));
      }
    } else if (first < terms) {
      start_pack(to, from);
    }
  }
  return room + phase;
}

/// Starts to copy entries so that a term's outputs are neighbours, however the matrix is stored.
template <typename Entry>
__device__ void start_entries(NumberOf<Entry>* room, int stride, const Entry* corner,
                              const DirectedBatch& batch, int outputs, int terms) {
  const bool along = batch.sums_along_lines;
  const int length = along ? terms : outputs;
  const Divisor per_line(length);
#pragma unroll 4
  for (int index = threadIdx.x; index < outputs * terms; index += blockDim.x) {
    const int line = index / per_line;
    const int place = index - line * length;
    const Entry* from = corner + line * batch.leading_dimension + place;
    NumberOf<Entry>* to = room + (along ? place * stride + line : line * stride + place);
    if constexpr (sizeof(Entry) >= 4) {
      __pipeline_memcpy_async(to, from, sizeof(Entry));
    } else {
      *to = widen(load_if<1>(true, from).at[0]);
    }
  }
}

/// Takes `Step` terms at a time. Sums past the tile's edges are made of whatever shared memory
/// holds, and are not stored.
template <int Step, typename Number, int Packs, int Pack>
__device__ void sum_chunk(const Number* entries, int entry_stride, const Number* inputs,
                          int vector_stride, int terms,
                          Run<Number, Pack> (&sums)[thread_vectors][Packs]) {
#pragma unroll(4 / Step)
  for (int first = 0; first < terms; first += Step) {
    Run<Number, Step> factors[thread_vectors];
#pragma unroll
    for (int vector = 0; vector < thread_vectors; ++vector) {
      factors[vector] =
          *reinterpret_cast<const Run<Number, Step>*>(inputs + vector * vector_stride + first);
    }
#pragma unroll
    for (int term = 0; term < Step; ++term, entries += entry_stride) {
#pragma unroll
      for (int index = 0; index < Packs; ++index) {
        const Run<Number, Pack> column = reinterpret_cast<const Run<Number, Pack>*>(entries)[index];
#pragma unroll
        for (int sum = 0; sum < thread_vectors * Pack; ++sum) {
          add_product(column.at[sum % Pack], factors[sum / Pack].at[term],
                      sums[sum / Pack][index].at[sum % Pack]);
        }
      }
    }
  }
}

/// Each sum has the same place within a pack in shared memory as in the output.
template <typename Number, int Packs, int Pack>
__device__ void store_sums(const Launch& launch, const Tile& tile, Number* room, int lane,
                           int first_output,
                           const Run<Number, Pack> (&sums)[thread_vectors][Packs]) {
  const Output<Number> output(launch, tile, 0);
  const int phase = output.phase();
  const int length = launch.batch.outputs;
  const int stride = staged_stride(tile.outputs, length, Pack);
  const bool is_whole = stride == length && tile.outputs == length;
  const bool are_packs = phase == 0 && length % Pack == 0;
#pragma unroll
  for (int vector = 0; vector < thread_vectors; ++vector) {
    Number* to = room + phase + (lane + vector * launch.tiling.lanes) * stride + first_output;
    if (are_packs) {
#pragma unroll
      for (int index = 0; index < Packs; ++index) {
        if (first_output + index * Pack < tile.outputs) {
          reinterpret_cast<Run<Number, Pack>*>(to)[index] = sums[vector][index];
        }
      }
    } else {
#pragma unroll
      for (int row = 0; row < Packs * Pack; ++row) {
        if (first_output + row < tile.outputs) {
          to[row] = sums[vector][row / Pack].at[row % Pack];
        }
      }
    }
  }
  __syncthreads();

  if (is_whole) {
    const int count = tile.vectors * length;
#pragma unroll 2
    for (int first = Pack * threadIdx.x - phase; first < count; first += Pack * blockDim.x) {
      output.write_pack(0, room + phase, first, count);
    }
    return;
  }
  const int slots = (tile.outputs + (are_packs ? 0 : 2 * Pack - 2)) / Pack;
  const Divisor per_vector(slots);
#pragma unroll 2
  for (int index = threadIdx.x; index < tile.vectors * slots; index += blockDim.x) {
    const int vector = index / per_vector;
    const unsigned start = phase + vector * stride;
    output.write_pack(std::int64_t{vector} * length, room + start,
                      (index - vector * slots) * Pack - start % Pack, tile.outputs);
  }
}

template <typename Entry, int Packs>
__global__ void __launch_bounds__(most_threads, Packs <= 2 ? 3 : 2)
    multiply_tiled(const Launch launch) {
  using Number = NumberOf<Entry>;
  constexpr int pack = pack_bytes / sizeof(Number);
  extern __shared__ uint4 staged[];
  const DirectedBatch& batch = launch.batch;
  const Tiling& tiling = launch.tiling;
  const int slice = threadIdx.x / tiling.lanes;
  const int lane = threadIdx.x - slice * tiling.lanes;
  const int entry_stride = cuda::batch::entry_stride(tiling, pack);
  const int other_entries = tiling.keeps_entries ? 0 : tiling.depth * entry_stride;
  Number* entries = reinterpret_cast<Number*>(staged);
  Number* rooms = entries + other_entries + tiling.depth * entry_stride;

  const auto start_chunk = [&](const Tile& tile, int first, int turn, bool with_entries) {
    const int terms = min(tiling.depth, tile.terms - first);
    if (with_entries) {
      start_entries(entries + turn * other_entries, entry_stride,
                    corner_of<Entry>(launch, tile) + first * batch.term_stride(), batch,
                    tile.outputs, terms);
    }
    return start_inputs(rooms + turn * tiling.sum_room, input_of<Number>(launch, tile, 0) + first,
                        batch, tile, terms);
  };

  int turn = 0;
  const Number* next_inputs = start_chunk(Tile(launch, blockIdx.x, 0), 0, turn, true);
  for (unsigned index = blockIdx.x; index < tiling.blocks; index += gridDim.x) {
    const Tile tile(launch, index, 0);
    Run<Number, pack> sums[thread_vectors][Packs] = {};
    for (int first = 0; first < tile.terms; first += tiling.depth, turn ^= 1) {
      finish_copies();
      const Number* inputs = next_inputs;
      const bool is_last = first + tiling.depth >= tile.terms;
      if (!is_last || index + gridDim.x < tiling.blocks) {
        next_inputs =
            start_chunk(is_last ? Tile(launch, index + gridDim.x, 0) : tile,
                        is_last ? 0 : first + tiling.depth, turn ^ 1, !tiling.keeps_entries);
      }
      if (slice < tiling.slices) {
        const int terms = min(tiling.depth, tile.terms - first);
        const int stride = staged_stride(terms, batch.terms, pack);
        const Number* own_entries = entries + turn * other_entries + slice * Packs * pack;
        const Number* own_inputs = inputs + lane * stride;
        // Such lines would share banks if they were read term by term.
        if (pack > 1 && stride % pack == 0 && phase_of(inputs) == 0) {
          sum_chunk<pack>(own_entries, entry_stride, own_inputs, tiling.lanes * stride, terms,
                          sums);
        } else {
          sum_chunk<1>(own_entries, entry_stride, own_inputs, tiling.lanes * stride, terms, sums);
        }
      }
    }
    __syncthreads();
    store_sums(launch, tile, rooms + (turn ^ 1) * tiling.input_room, lane, slice * Packs * pack,
               sums);
  }
}

/// As many blocks as the GPU holds at once, with equal shares of the tiles.
std::int64_t resident_blocks(void (*kernel)(Launch), const Tiling& tiling, int multiprocessors) {
  int each = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, tiling.threads,
                                                      tiling.shared_bytes),
        "counting resident blocks");
  // A block that keeps its entries must keep to one tile of outputs.
  const int multiple = tiling.keeps_entries ? tiling.output_tiles : 1;
  const std::int64_t turns =
      divide_up(tiling.blocks / multiple, std::max(each * multiprocessors / multiple, 1));
  return divide_up(tiling.blocks / multiple, turns) * multiple;
}

}  // namespace

void run_tiled(const Launch& launch, const DeviceInfo& gpu, cudaStream_t stream) {
  const Tiling& tiling = launch.tiling;
  with_entry_type(launch, [&]<typename Entry>(Entry /*entry*/) {
    void (*const kernels[])(Launch) = {multiply_tiled<Entry, 1>, multiply_tiled<Entry, 2>,
                                       multiply_tiled<Entry, 3>, multiply_tiled<Entry, 4>};
    const auto kernel = kernels[tiling.rows * sizeof(NumberOf<Entry>) / pack_bytes - 1];
    allow_shared_memory(kernel, gpu.shared_bytes_per_block);
    kernel<<<resident_blocks(kernel, tiling, gpu.units), tiling.threads, tiling.shared_bytes,
             stream>>>(launch);
  });
  check_launch("the tiled batch kernel");
}

}  // namespace cometune::kernels::cuda::batch
