// The direct kernel for sums that take a term from each line. A lane keeps some outputs, a slice
// takes every so-many-th line, and the slices' sums meet in shared memory.
#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/batch/addresses.cuh"

namespace cometune::kernels::cuda::batch {
namespace {

/// With packs a lane's outputs are neighbours. Otherwise they are as far apart as there are lanes.
template <int Rows, bool Packs>
__device__ int output_of(const Tiling& tiling, int lane, int row) {
  return Packs ? lane * Rows + row : lane + row * tiling.lanes;
}

template <typename Entry, int Rows, bool Packs, int Vectors>
__device__ void sum_slice(const Launch& launch, const Tile& tile, int lane, int slice,
                          NumberOf<Entry> (&sums)[Vectors][Rows]) {
  using Number = NumberOf<Entry>;
  constexpr int steps = direct_steps(Rows, false, Packs);
  constexpr int pack = Packs ? Rows : 1;
  constexpr int loads = Rows / pack;
  const int slices = launch.tiling.slices;
  const std::int64_t stride = slices * launch.batch.leading_dimension;
  const Entry* line = corner_of<Entry>(launch, tile) + slice * launch.batch.leading_dimension;
  // What lies past the tile's edges repeats its last output or vector, and is not stored.
  int places[loads];
  const Number* inputs[Vectors];
#pragma unroll
  for (int load = 0; load < loads; ++load) {
    places[load] = min(output_of<Rows, Packs>(launch.tiling, lane, load), tile.outputs - pack);
  }
#pragma unroll
  for (int vector = 0; vector < Vectors; ++vector) {
    inputs[vector] = input_of<Number>(launch, tile, min(vector, tile.vectors - 1));
  }

#pragma unroll 1
  for (int first = slice; first < tile.terms; first += steps * slices) {
    Run<Entry, pack> entries[steps][loads];
#pragma unroll
    for (int step = 0; step < steps; ++step, line += stride) {
#pragma unroll
      for (int load = 0; load < loads; ++load) {
        entries[step][load] =
            load_if<pack>(first + step * slices < tile.terms, line + places[load]);
      }
    }
#pragma unroll
    for (int step = 0; step < steps; ++step) {
      const int term = first + step * slices;
#pragma unroll
      for (int vector = 0; vector < Vectors; ++vector) {
        const Number input = load_if<1>(term < tile.terms, inputs[vector] + term).at[0];
#pragma unroll
        for (int row = 0; row < Rows; ++row) {
          add_product(widen(entries[step][row / pack].at[row % pack]), input, sums[vector][row]);
        }
      }
    }
  }
}

template <typename Entry, int Rows, bool Packs, int Vectors>
__global__ void __launch_bounds__(most_threads,
                                  direct_blocks(sizeof(NumberOf<Entry>) * Rows * Vectors, false,
                                                Packs)) multiply_across_lines(const Launch launch) {
  using Number = NumberOf<Entry>;
  __shared__ Number slice_sums[most_threads * Rows];
  const Tiling& tiling = launch.tiling;
  const unsigned members = tiling.lanes * tiling.slices;
  const int team = threadIdx.x / members;
  const unsigned member = threadIdx.x - team * members;
  const int slice = member / tiling.lanes;
  const int lane = member - slice * tiling.lanes;
  const Tile tile(launch, blockIdx.x, team);
  let_next_launch_start();
  Number sums[Vectors][Rows] = {};
  if (tile.vectors > 0) {
    sum_slice<Entry, Rows, Packs, Vectors>(launch, tile, lane, slice, sums);
  }

  Number* team_sums = slice_sums + team * members * Rows;
#pragma unroll
  for (int vector = 0; vector < Vectors; ++vector) {
    if (vector > 0) {
      __syncthreads();
    }
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      team_sums[slice * tiling.tile_outputs + output_of<Rows, Packs>(tiling, lane, row)] =
          sums[vector][row];
    }
    __syncthreads();
    if (vector < tile.vectors) {
      const Output<Number> output(launch, tile, vector);
#pragma unroll 1
      for (int index = member; index < tile.outputs; index += members) {
        Number sum = team_sums[index];
#pragma unroll 4
        for (int other = 1; other < tiling.slices; ++other) {
          sum = sum + team_sums[other * tiling.tile_outputs + index];
        }
        output.write(index, sum);
      }
    }
  }
}

template <typename Entry>
auto across_kernel(const Tiling& tiling) {
  constexpr int pack = pack_bytes / sizeof(Entry);
  if constexpr (sizeof(Entry) == 4) {
    if (tiling.tile_vectors == widest_direct_vectors) {
      return multiply_across_lines<Entry, pack, true, widest_direct_vectors>;
    }
  }
  if constexpr (pack > 1) {
    if (tiling.packs) {
      return tiling.tile_vectors == 1 ? multiply_across_lines<Entry, pack, true, 1>
                                      : multiply_across_lines<Entry, pack, true, 4>;
    }
  }
  if (tiling.rows == 1) {
    return multiply_across_lines<Entry, 1, false, 1>;
  }
  return tiling.tile_vectors == 1 ? multiply_across_lines<Entry, 4, false, 1>
                                  : multiply_across_lines<Entry, 4, false, 4>;
}

}  // namespace

void run_across_lines(const Launch& launch, cudaStream_t stream) {
  const Tiling& tiling = launch.tiling;
  with_entry_type(launch, [&](auto entry) {
    across_kernel<decltype(entry)>(tiling)<<<tiling.blocks, tiling.threads, 0, stream>>>(launch);
  });
  check_launch("the direct batch kernel");
}

}  // namespace cometune::kernels::cuda::batch
