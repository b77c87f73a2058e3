// Grouped GEMM on split operands with Hopper's wgmma. One block stays on each multiprocessor and
// draws tiles until none is left.
//
//                    ┌ up to 160 instances ┐
//   warpgroup 0      │       64 rows       │  ◄─┐  ring of stages,      ┌── one thread of
//   warpgroup 1      │       64 rows       │  ◄─┴─ a chunk of each  ◄───┘   warpgroup 2 starts
//                    └─────────────────────┘       panel in each            the bulk copies
//
// For each chunk a warpgroup has the tensor cores sum low·high + high·low + high·high, and then
// adds those sums to its totals, while the other warpgroup has the tensor cores.

#include <algorithm>

#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/tensor/barrier_ring.cuh"
#include "cometune/kernels/cuda/tensor/launches.hpp"
#include "cometune/kernels/cuda/tensor/split_sums.cuh"
#include "cometune/kernels/cuda/tensor/tile_output.cuh"
#include "cometune/kernels/cuda/tensor/warp_roles.cuh"
#include "cometune/kernels/cuda/tensor/wgmma.cuh"

namespace cometune::kernels::cuda::tensor {
namespace {

constexpr int warpgroup_threads = 128;
constexpr int warpgroup_rows = 64;
constexpr int consumer_threads = 2 * warpgroup_threads;
constexpr int no_tile = -1;

/// For each stage: its barriers, and the tile whose chunk it holds.
struct Control {
  Barrier filled[wgmma_most_stages];
  Barrier emptied[wgmma_most_stages];
  int tile[wgmma_most_stages];
};
static_assert(sizeof(Control) <= wgmma_reserved_bytes);

struct Ring {
  Control& control;
  std::byte* first_stage;
  int stage_bytes;
  int matrix_bytes;
  int stages;
  RingPosition position;

  __device__ std::byte* matrix() const { return first_stage + position.stage * stage_bytes; }
  __device__ std::byte* vectors() const { return matrix() + matrix_bytes; }
  __device__ Barrier& filled() const { return control.filled[position.stage]; }
  __device__ Barrier& emptied() const { return control.emptied[position.stage]; }
  __device__ int& tile() const { return control.tile[position.stage]; }
  __device__ void advance() { position.advance(stages); }
};

/// In a stage, the steps of a matrix chunk lie as those of a full panel do, whatever its lines.
template <int Parts>
__device__ void copy_matrix(const Ring& ring, const std::byte* chunk, int lines, int steps) {
  if (lines == split_tile_rows) {
    ring.filled().copy(ring.matrix(), chunk, chunk_bytes(lines, steps, Parts));
    return;
  }
  ring.filled().copy(ring.matrix(), chunk, scale_bytes(lines));
#pragma unroll 1
  for (int step = 0; step < steps; ++step) {
    ring.filled().copy(ring.matrix() + chunk_bytes(split_tile_rows, step, Parts),
                       chunk + chunk_bytes(lines, step, Parts), step_bytes(lines, Parts));
  }
}

template <int Parts>
__device__ __forceinline__ void produce(const SplitProduct& product, Ring ring) {
  int index = blockIdx.x;
  while (index < product.tile_count) {
    const SplitTile tile = product.tiles[index];
    const std::byte* matrix = product.matrices + tile.matrix_offset;
    const std::byte* vectors = product.vectors + tile.vector_offset;
    for (int chunk = 0; chunk < tile.chunks; ++chunk) {
      const int steps = product.chunks[tile.first_chunk + chunk].steps();
      const int matrix_bytes = chunk_bytes(padded_lines(tile.tile.rows), steps, Parts);
      const int vector_bytes = chunk_bytes(padded_lines(tile.tile.instances), steps, Parts);
      ring.emptied().wait(ring.position.parity ^ 1);
      ring.tile() = index;
      ring.filled().arrive_and_expect(matrix_bytes + vector_bytes);
      copy_matrix<Parts>(ring, matrix, padded_lines(tile.tile.rows), steps);
      ring.filled().copy(ring.vectors(), vectors, vector_bytes);
      matrix += matrix_bytes;
      vectors += vector_bytes;
      ring.advance();
    }
    // One ticket is drawn after each tile, so the counter wraps to zero at the launch's last.
    index = gridDim.x + atomicInc(product.tickets, product.tile_count - 1);
  }
  ring.emptied().wait(ring.position.parity ^ 1);
  ring.tile() = no_tile;
  ring.filled().arrive();
}

using Totals = float[wgmma_most_vectors / 2];

/// Starts the tensor cores on one chunk. The instructions must follow each
/// other without a branch, so each length of chunk has its own sequence.
template <int Parts, int Width, int Steps = most_steps(Parts)>
__device__ __forceinline__ void start_chunk(float (&sums)[Width / 2], int steps, Descriptor matrix,
                                            Descriptor vectors) {
  if constexpr (Steps > 1) {
    if (steps < Steps) {
      start_chunk<Parts, Width, Steps - 1>(sums, steps, matrix, vectors);
      return;
    }
  }
  constexpr int matrix_step = step_bytes(split_tile_rows, Parts);
  constexpr int vector_step = step_bytes(Width, Parts);
  begin_products(sums);
  // The small terms go first: each instruction's rounding is in proportion to the sum so far.
  if constexpr (Parts == 2) {
#pragma unroll
    for (int step = 0; step < Steps; ++step) {
      const int a = step * matrix_step;
      const int b = step * vector_step;
      start_product(sums, matrix.at(a + part_bytes), vectors.at(b), step > 0);
      start_product(sums, matrix.at(a), vectors.at(b + part_bytes), true);
    }
  }
#pragma unroll
  for (int step = 0; step < Steps; ++step) {
    start_product(sums, matrix.at(step * matrix_step), vectors.at(step * vector_step),
                  Parts == 2 || step > 0);
  }
  commit_products();
}

/// Rows beyond the panel's are computed from whatever the stage holds, and never written.
template <int Parts, int Width>
__device__ __forceinline__ void sum_tile(Totals& totals, Ring& ring, const Chunk* chunk,
                                         int chunks) {
  constexpr int strip_bytes = Parts * part_bytes;
  constexpr int bands = Width / line_multiple;
  const int warpgroup = threadIdx.x / warpgroup_threads;
  const int matrix_start =
      scale_bytes(split_tile_rows) + warpgroup * step_bytes(warpgroup_rows, Parts);

  float sums[Width / 2] = {};
  int steps = chunk->steps();
  for (int left = chunks; left > 0; --left) {
    const std::uint32_t matrix = uniform(shared_address(ring.matrix()) + matrix_start);
    const std::uint32_t vectors = uniform(shared_address(ring.vectors()) + scale_bytes(Width));
    start_chunk<Parts, Width>(sums, uniform(steps), {matrix, core_bytes, strip_bytes},
                              {vectors, core_bytes, strip_bytes});

    // All that does not need the sums is done while the tensor cores work on them.
    chunk += left > 1 ? 1 : 0;
    steps = chunk->steps();
    const float2 row_scales = own_row_scales(ring.matrix(), threadIdx.x / 32 * 16);
    float4 instance_scales[bands];
#pragma unroll
    for (int band = 0; band < bands; ++band) {
      instance_scales[band] = own_instance_scales(ring.vectors(), band * line_multiple);
    }
    Barrier& emptied = ring.emptied();
    ring.advance();
    const bool ready = ring.filled().has_ended(ring.position.parity) || left == 1;

    wait_for_products(sums);
    emptied.arrive();
#pragma unroll
    for (int band = 0; band < bands; ++band) {
      add_scaled(totals + 8 * band, sums + 8 * band, row_scales, instance_scales[band]);
    }
    if (!ready) {
      ring.filled().wait(ring.position.parity);
    }
  }
}

/// A tile's width is a part of the instruction, so each width has its own loop.
template <int Parts, int Width = line_multiple, typename... Arguments>
__device__ __forceinline__ void sum_tile_of_width(int width, Arguments&&... arguments) {
  if constexpr (Width < wgmma_most_vectors) {
    if (width > Width) {
      sum_tile_of_width<Parts, Width + line_multiple>(width, arguments...);
      return;
    }
  }
  sum_tile<Parts, Width>(arguments...);
}

template <int Parts>
__device__ __forceinline__ void consume(const SplitProduct& product, Ring ring) {
  while (true) {
    ring.filled().wait(ring.position.parity);
    const int index = uniform(ring.tile());
    if (index == no_tile) {
      break;
    }
    const SplitTile& split = product.tiles[index];
    prefetch_outputs(product.table, split.tile, consumer_threads);
    Totals totals = {};
    sum_tile_of_width<Parts>(uniform(split.tile.instances), totals, ring,
                             product.chunks + split.first_chunk, uniform(split.chunks));

    const Tile tile = split.tile;
    const int row = threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4;
    const auto first_of = [](int fragment) { return fragment * fragment_instances; };
    write_rows<strip_lines>(totals, product.table, tile, row, first_of, product.destination);
  }
}

template <int Parts>
__global__ void __launch_bounds__(consumer_threads + warpgroup_threads, 1)
    wgmma_tiles(const __grid_constant__ SplitProduct product, int stages) {
  extern __shared__ __align__(128) std::byte shared[];
  const Ring ring{*reinterpret_cast<Control*>(shared), shared + wgmma_reserved_bytes,
                  product.shape.stage_bytes(), product.shape.matrix_bytes(), stages};
  if (threadIdx.x < stages) {
    ring.control.filled[threadIdx.x].initialise(1);
    ring.control.emptied[threadIdx.x].initialise(consumer_threads);
  }
  __syncthreads();

  // The producer hands its registers to the consumers, which hold each sum twice.
  const int warpgroup = uniform(threadIdx.x / warpgroup_threads);
  if (warpgroup == 2) {
    release_registers<40>();
    if (threadIdx.x == consumer_threads) {
      produce<Parts>(product, ring);
    }
  } else {
    claim_registers<232>();
    consume<Parts>(product, ring);
  }
}

}  // namespace

void multiply_wgmma(const SplitProduct& product, const DeviceInfo& gpu, cudaStream_t stream) {
  const auto most_bytes = static_cast<int>(gpu.shared_bytes_per_block);
  const int stage_bytes = product.shape.stage_bytes();
  const int stages = std::min(wgmma_most_stages, (most_bytes - wgmma_reserved_bytes) / stage_bytes);
  const auto kernel = product.shape.parts == 2 ? wgmma_tiles<2> : wgmma_tiles<1>;
  allow_shared_memory(kernel, most_bytes);
  kernel<<<std::min(product.tile_count, gpu.units), consumer_threads + warpgroup_threads,
           wgmma_reserved_bytes + stages * stage_bytes, stream>>>(product, stages);
  check_launch("wgmma_tiles");
}

}  // namespace cometune::kernels::cuda::tensor
