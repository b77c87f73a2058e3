// A large matrix whose sums run along its lines, with a few vectors, on the tensor cores. Ordinary
// multiply-adds could not keep up with the memory, and a pass through shared memory is not needed.
//
// A sum may take its terms in any order. So a lane loads whole packs, of a line or of a vector, and
// hands their numbers to the tensor cores as they come. A warp has 32 outputs and 16 vectors.
#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/batch/addresses.cuh"
#include "cometune/kernels/cuda/batch/tensor_products.cuh"

namespace cometune::kernels::cuda::batch {
namespace {

constexpr int pack = pack_bytes / sizeof(float);
constexpr int sharers = warp_size / tensor_side;  ///< the lanes that read one line
constexpr int steps = tensor_direct_terms / (sharers * pack);
using Pack = Run<float, pack>;

/// The tensor cores see the lines as the "vectors" of tensor_products.cuh, and the inputs as the
/// entries of its squares.
template <int Squares>
__device__ void add_step(const Pack (&entries)[lane_vectors], const Pack (&inputs)[Squares],
                         float4 (&sums)[Squares][2]) {
#pragma unroll
  for (int term = 0; term < pack; term += 2) {
    float pairs[lane_vectors][2];
#pragma unroll
    for (int line = 0; line < lane_vectors; ++line) {
      pairs[line][0] = entries[line].at[term];
      pairs[line][1] = entries[line].at[term + 1];
    }
    const SplitInputs lines(pairs);
#pragma unroll
    for (int square = 0; square < Squares; ++square) {
      lines.add_square<float>({inputs[square].at[term], inputs[square].at[term + 1]}, sums[square]);
    }
  }
}

template <int Squares>
__global__ void __launch_bounds__(tensor_direct_threads, tensor_direct_blocks)
    multiply_tensor_lines(const Launch launch) {
  const Tile tile(launch, blockIdx.x, 0);
  const int group = threadIdx.x % warp_size / sharers;
  const int place = threadIdx.x % sharers;
  const int first_output = threadIdx.x / warp_size * tensor_vectors + group;
  let_next_launch_start();

  // What lies past the tile's edges repeats its last output or vector, and is not stored.
  const float* corner = corner_of<float>(launch, tile);
  const float* lines[lane_vectors];
  const float* vectors[Squares];
#pragma unroll
  for (int line = 0; line < lane_vectors; ++line) {
    lines[line] = corner + min(first_output + line * tensor_side, tile.outputs - 1) *
                               launch.batch.leading_dimension;
  }
#pragma unroll
  for (int square = 0; square < Squares; ++square) {
    vectors[square] =
        input_of<float>(launch, tile, min(square * tensor_side + group, tile.vectors - 1));
  }

  float4 sums[Squares][2] = {};
#pragma unroll 1
  for (int first = 0; first < tile.terms; first += tensor_direct_terms) {
    Pack entries[steps][lane_vectors];
    Pack inputs[steps][Squares];
#pragma unroll
    for (int step = 0; step < steps; ++step) {
      const int term = first + (step * sharers + place) * pack;
#pragma unroll
      for (int line = 0; line < lane_vectors; ++line) {
        entries[step][line] = load_if<pack>(term < tile.terms, lines[line] + term);
      }
#pragma unroll
      for (int square = 0; square < Squares; ++square) {
        inputs[step][square] = load_if<pack>(term < tile.terms, vectors[square] + term);
      }
    }
    float4 products[Squares][2] = {};
#pragma unroll
    for (int step = 0; step < steps; ++step) {
      add_step(entries[step], inputs[step], products);
    }
#pragma unroll
    for (int square = 0; square < Squares; ++square) {
      add_to(sums[square], products[square]);
    }
  }

#pragma unroll
  for (int index = 0; index < 2 * Squares; ++index) {
    const int vector = index / 2 * tensor_side + 2 * place + index % 2;
    if (vector < tile.vectors) {
      const Output<float> output(launch, tile, vector);
#pragma unroll
      for (int line = 0; line < lane_vectors; ++line) {
        const float4 four = sums[index / 2][line / 2];
        const float2 two = line % 2 == 0 ? float2{four.x, four.y} : float2{four.z, four.w};
        if (const int row = first_output + line * tensor_side; row < tile.outputs) {
          output.write(row, index % 2 == 0 ? two.x : two.y);
        }
      }
    }
  }
}

}  // namespace

void run_tensor_direct(const Launch& launch, cudaStream_t stream) {
  const Tiling& tiling = launch.tiling;
  const auto kernel =
      tiling.tile_vectors == tensor_side ? multiply_tensor_lines<1> : multiply_tensor_lines<2>;
  kernel<<<tiling.blocks, tiling.threads, 0, stream>>>(launch);
  check_launch("the direct batch kernel for tensor cores");
}

}  // namespace cometune::kernels::cuda::batch
