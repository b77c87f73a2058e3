// Grouped GEMM on split operands with mma.sync, from Ampere on. A block computes one tile.
//
//              instances  0-15  16-31  32-47  ...  112-127
//   rows   0- 31   warps    0     4      0            4
//   rows  32- 63            1     5      1            5
//   rows  64- 95            2     6      2            6
//   rows  96-127            3     7      3            7
//
// A warp holds its rows of a chunk in registers. For each of its bands of 16 instances it has the
// tensor cores sum low·high + high·low + high·high, and adds those sums to its totals.

#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/tensor/async_copy.cuh"
#include "cometune/kernels/cuda/tensor/launches.hpp"
#include "cometune/kernels/cuda/tensor/split_sums.cuh"
#include "cometune/kernels/cuda/tensor/tile_output.cuh"

namespace cometune::kernels::cuda::tensor {
namespace {

constexpr int threads = 256;
constexpr int band_lines = 16;
constexpr int warp_bands = mma_most_vectors / band_lines / 2;
constexpr int high = 0;
constexpr int low = 1;

/// One step of 16 lines: four cores, a register for each.
using Cores = std::uint32_t[4];

/// [band of rows][fragment, then its four sums]
using Totals = float[2][warp_bands * 2 * 4];

/// Each group of eight lanes gives the addresses of one core's lines.
__device__ void load_cores(Cores& cores, std::uint32_t address) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(cores[0]), "=r"(cores[1]), "=r"(cores[2]), "=r"(cores[3])
               : "r"(address)
               : "memory");
}

/// sums += rows · instancesᵀ, for 16 rows and two fragments of instances.
__device__ void multiply(float (&sums)[8], const Cores& rows, const Cores& instances) {
#pragma unroll
  for (int fragment = 0; fragment < 2; ++fragment) {
    float* own = sums + 4 * fragment;
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(own[0]), "+f"(own[1]), "+f"(own[2]), "+f"(own[3])
        : "r"(rows[0]), "r"(rows[1]), "r"(rows[2]), "r"(rows[3]), "r"(instances[2 * fragment]),
          "r"(instances[2 * fragment + 1]));
  }
}

/// A chunk of a panel in shared memory.
struct Operand {
  const std::byte* chunk;
  int lines;

  /// The address that this lane gives to load_cores, where it stands for core `core` of strip
  /// `strip` in the band from `first_line` on.
  template <int Parts>
  __device__ std::uint32_t address(int first_line, int strip, int core, int step, int part) const {
    return shared_address(chunk) + scale_bytes(lines) + step * step_bytes(lines, Parts) +
           ((first_line / strip_lines + strip) * Parts + part) * part_bytes + core * core_bytes +
           threadIdx.x % 8 * 16;
  }
};

__device__ int first_row_of_warp() {
  return threadIdx.x / 32 % 4 * 2 * band_lines;
}

__device__ int first_instance_of_band(int band) {
  return (2 * band + threadIdx.x / 128) * band_lines;
}

template <int Parts, int Steps>
__device__ __forceinline__ void sum_chunk(Totals& totals, Operand matrix, Operand vectors) {
  // mma wants the rows' cores with the strip changing first, the instances' with the core.
  const int fast = threadIdx.x / 8 % 2;
  const int slow = threadIdx.x / 16 % 2;
  Cores rows[2][Steps][Parts];
  float2 row_scales[2];
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    const int first_row = first_row_of_warp() + half * band_lines;
    row_scales[half] = own_row_scales(matrix.chunk, first_row);
#pragma unroll
    for (int i = 0; i < Steps * Parts; ++i) {
      load_cores(rows[half][i / Parts][i % Parts],
                 matrix.address<Parts>(first_row, fast, slow, i / Parts, i % Parts));
    }
  }

#pragma unroll
  for (int band = 0; band < warp_bands; ++band) {
    const int first = first_instance_of_band(band);
    if (first >= vectors.lines) {
      break;
    }
    Cores instances[Steps][Parts];
#pragma unroll
    for (int i = 0; i < Steps * Parts; ++i) {
      load_cores(instances[i / Parts][i % Parts],
                 vectors.address<Parts>(first, slow, fast, i / Parts, i % Parts));
    }
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      float sums[8] = {};
      // The small terms go first: each instruction's rounding is in proportion to the sum so far.
      if constexpr (Parts == 2) {
#pragma unroll
        for (int step = 0; step < Steps; ++step) {
          multiply(sums, rows[half][step][low], instances[step][high]);
          multiply(sums, rows[half][step][high], instances[step][low]);
        }
      }
#pragma unroll
      for (int step = 0; step < Steps; ++step) {
        multiply(sums, rows[half][step][high], instances[step][high]);
      }
      add_scaled(totals[half] + 8 * band, sums, row_scales[half],
                 own_instance_scales(vectors.chunk, first));
    }
  }
}

template <int Parts, int Steps = mma_most_steps>
__device__ __forceinline__ void sum_chunk_of_steps(int steps, Totals& totals, Operand matrix,
                                                   Operand vectors) {
  if constexpr (Steps > 1) {
    if (steps < Steps) {
      sum_chunk_of_steps<Parts, Steps - 1>(steps, totals, matrix, vectors);
      return;
    }
  }
  sum_chunk<Parts, Steps>(totals, matrix, vectors);
}

/// Starts the copy of a chunk, and moves `from` on to the next.
__device__ void copy_chunk(std::byte* to, const std::byte*& from, int bytes) {
#pragma unroll 4
  for (int byte = threadIdx.x * 16; byte < bytes; byte += threads * 16) {
    copy_16_async(shared_address(to) + byte, from + byte);
  }
  from += bytes;
}

template <int Parts>
__global__ void __launch_bounds__(threads, 1)
    mma_tiles(const __grid_constant__ SplitProduct product) {
  extern __shared__ __align__(128) std::byte shared[];
  const SplitTile split = product.tiles[blockIdx.x];
  const Chunk* chunks = product.chunks + split.first_chunk;
  const int rows = padded_lines(split.tile.rows);
  const int instances = padded_lines(split.tile.instances);
  const auto stage_of = [&](int chunk) {
    return shared + chunk % mma_stages * product.shape.stage_bytes();
  };

  const std::byte* matrix = product.matrices + split.matrix_offset;
  const std::byte* vectors = product.vectors + split.vector_offset;
  Totals totals = {};
  for (int chunk = 1 - mma_stages; chunk < split.chunks; ++chunk) {
    const int ahead = chunk + mma_stages - 1;
    const int steps = chunk >= 0 ? chunks[chunk].steps() : 0;
    const int steps_ahead = ahead < split.chunks ? chunks[ahead].steps() : 0;
    wait_for_copies<mma_stages - 2>();
    __syncthreads();
    if (steps_ahead > 0) {
      copy_chunk(stage_of(ahead), matrix, chunk_bytes(rows, steps_ahead, Parts));
      copy_chunk(stage_of(ahead) + product.shape.matrix_bytes(), vectors,
                 chunk_bytes(instances, steps_ahead, Parts));
    }
    commit_copies();
    if (steps > 0 && first_row_of_warp() < rows) {
      sum_chunk_of_steps<Parts>(steps, totals, {stage_of(chunk), rows},
                                {stage_of(chunk) + product.shape.matrix_bytes(), instances});
    }
  }

  const auto first_of = [](int fragment) {
    return first_instance_of_band(fragment / 2) + fragment % 2 * fragment_instances;
  };
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    const int row = first_row_of_warp() + half * band_lines + threadIdx.x % 32 / 4;
    write_rows<strip_lines>(totals[half], product.table, split.tile, row, first_of,
                            product.destination);
  }
}

}  // namespace

void multiply_mma(const SplitProduct& product, cudaStream_t stream) {
  const auto kernel = product.shape.parts == 2 ? mma_tiles<2> : mma_tiles<1>;
  const int bytes = mma_stages * product.shape.stage_bytes();
  allow_shared_memory(kernel, bytes);
  kernel<<<product.tile_count, threads, bytes, stream>>>(product);
  check_launch("mma_tiles");
}

}  // namespace cometune::kernels::cuda::tensor
