// The direct kernel for sums that run along a line. A slice keeps some lines, its lanes share their
// terms, and shuffles add the lanes' sums.
#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/batch/addresses.cuh"

namespace cometune::kernels::cuda::batch {
namespace {

template <typename Entry, int Rows, bool Packs, int Vectors>
__device__ void sum_lane(const Launch& launch, const Tile& tile, int lane, int slice,
                         NumberOf<Entry> (&sums)[Vectors][Rows]) {
  using Number = NumberOf<Entry>;
  constexpr int steps = direct_steps(Rows, true, Packs);
  constexpr int pack = Packs ? pack_bytes / sizeof(Entry) : 1;
  const int stride = pack * launch.tiling.lanes;
  // What lies past the tile's edges repeats its last output or vector, and is not stored.
  const Entry* corner = corner_of<Entry>(launch, tile);
  const Entry* lines[Rows];
  const Number* inputs[Vectors];
#pragma unroll
  for (int row = 0; row < Rows; ++row) {
    lines[row] = corner + min(slice + row * launch.tiling.slices, tile.outputs - 1) *
                              launch.batch.leading_dimension;
  }
#pragma unroll
  for (int vector = 0; vector < Vectors; ++vector) {
    inputs[vector] = input_of<Number>(launch, tile, min(vector, tile.vectors - 1));
  }

#pragma unroll 1
  for (int first = pack * lane; first < tile.terms; first += steps * stride) {
    Run<Entry, pack> entries[steps][Rows];
#pragma unroll
    for (int step = 0; step < steps; ++step) {
      const int term = first + step * stride;
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        // With several vectors, the block's other teams may read the same entries.
        entries[step][row] = Vectors == 1 ? load_once_if<pack>(term < tile.terms, lines[row] + term)
                                          : load_if<pack>(term < tile.terms, lines[row] + term);
      }
    }
#pragma unroll
    for (int step = 0; step < steps; ++step) {
      const int term = first + step * stride;
#pragma unroll
      for (int vector = 0; vector < Vectors; ++vector) {
        const Run<Number, pack> input = load_if<pack>(term < tile.terms, inputs[vector] + term);
#pragma unroll
        for (int index = 0; index < pack * Rows; ++index) {
          const int row = index % Rows;
          add_product(widen(entries[step][row].at[index / Rows]), input.at[index / Rows],
                      sums[vector][row]);
        }
      }
    }
  }
}

template <typename Entry, int Rows, bool Packs, int Vectors>
__global__ void __launch_bounds__(most_threads,
                                  direct_blocks(sizeof(NumberOf<Entry>) * Rows * Vectors, true,
                                                Packs)) multiply_along_lines(const Launch launch) {
  using Number = NumberOf<Entry>;
  const Tiling& tiling = launch.tiling;
  const int lane = threadIdx.x & (tiling.lanes - 1);
  const unsigned group = threadIdx.x >> (__ffs(tiling.lanes) - 1);
  const int team = group / tiling.slices;
  const int slice = group - team * tiling.slices;
  const Tile tile(launch, blockIdx.x, team);
  let_next_launch_start();
  Number sums[Vectors][Rows] = {};
  if (tile.vectors > 0) {
    sum_lane<Entry, Rows, Packs, Vectors>(launch, tile, lane, slice, sums);
  }

#pragma unroll 1
  for (int distance = 1; distance < tiling.lanes; distance *= 2) {
#pragma unroll
    for (int index = 0; index < Vectors * Rows; ++index) {
      Number& sum = sums[index / Rows][index % Rows];
      sum = sum + exchanged(sum, distance);
    }
  }
#pragma unroll
  for (int vector = 0; vector < Vectors; ++vector) {
    if (lane == 0 && vector < tile.vectors) {
      const Output<Number> output(launch, tile, vector);
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        if (const int index = slice + row * tiling.slices; index < tile.outputs) {
          output.write(index, sums[vector][row]);
        }
      }
    }
  }
}

template <typename Entry, bool Packs>
auto along_kernel(const Tiling& tiling) {
  if constexpr (sizeof(Entry) == 4 && Packs) {
    if (tiling.tile_vectors == widest_direct_vectors) {
      return multiply_along_lines<Entry, 4, true, widest_direct_vectors>;
    }
  }
  if (tiling.rows == 1) {
    return multiply_along_lines<Entry, 1, Packs, 1>;
  }
  return tiling.tile_vectors == 1 ? multiply_along_lines<Entry, 4, Packs, 1>
                                  : multiply_along_lines<Entry, 4, Packs, 4>;
}

}  // namespace

void run_along_lines(const Launch& launch, cudaStream_t stream) {
  const Tiling& tiling = launch.tiling;
  with_entry_type(launch, [&]<typename Entry>(Entry /*entry*/) {
    const auto kernel = tiling.packs ? along_kernel<Entry, (sizeof(Entry) < pack_bytes)>(tiling)
                                     : along_kernel<Entry, false>(tiling);
    kernel<<<tiling.blocks, tiling.threads, 0, stream>>>(launch);
  });
  check_launch("the direct batch kernel");
}

}  // namespace cometune::kernels::cuda::batch
