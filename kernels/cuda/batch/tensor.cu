// A small matrix with many vectors, on the tensor cores. A block keeps the whole matrix in shared
// memory. After that its warps never wait for one another: each copies in a *stage* of neighbouring
// vectors, multiplies them 32 at a time, and copies their sums out.
//
//     entries │ warp 0: inputs, sums │ warp 1: inputs, sums │ ...
//
// On Hopper, stages that start and end on packs are copied in bulk, which takes no issue slots.
#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/batch/addresses.cuh"
#include "cometune/kernels/cuda/batch/tensor_products.cuh"
#include "cometune/kernels/cuda/tensor/barrier_ring.cuh"

namespace cometune::kernels::cuda::batch {
namespace {

constexpr int pack = pack_bytes / sizeof(float);
constexpr int side = tensor_side;

/// Lays the matrix out as squares of 8 outputs by 8 terms, with zeros past its edges. A square
/// holds each lane's two entries side by side. Its outputs are in the order that leaves lane l with
/// the sums l % 4 and l % 4 + 4.
template <typename Entry>
__device__ void start_entries(float* room, const Entry* matrix, const DirectedBatch& batch,
                              int output_squares, int term_squares) {
  const bool along = batch.sums_along_lines;
  const int length = side * (along ? term_squares : output_squares);
  const Divisor per_line(length);
#pragma unroll 4
  for (int index = threadIdx.x; index < side * side * output_squares * term_squares;
       index += blockDim.x) {
    const int line = index / per_line;
    const int place = index - line * length;
    const unsigned output = along ? line : place;
    const unsigned term = along ? place : line;
    const unsigned square = term / side * output_squares + output / side;
    const unsigned lane = output % 4 * 8 + output % side / 4 * 4 + term % 4;
    float* to = room + 2 * (square * warp_size + lane) + term % side / 4;
    const Entry* from = matrix + line * batch.leading_dimension + place;
    if (output >= batch.outputs || term >= batch.terms) {
      *to = 0;
    } else if constexpr (sizeof(Entry) == sizeof(float)) {
      __pipeline_memcpy_async(to, from, sizeof(float));
    } else {
      *to = widen(load_if<1>(true, from).at[0]);
    }
  }
}

/// How a stage's inputs, or its sums, lie in a warp's room.
struct Lines {
  __device__ Lines(float* room, int phase, int length)
      : first(room + phase),
        stride(phase == 0 ? tensor_stride(length) : length),
        gap(stride - length),
        per_line(length) {}

  /// What the gaps before it add to a number's index.
  __device__ int shift(int index) const { return gap == 0 ? 0 : index / per_line * pack; }

  float* first;
  int stride;
  int gap;
  Divisor per_line;
};

__device__ void start_inputs(const Lines& lines, const float* from, int count, int lane) {
  if (lines.gap == 0) {
    start_copy(lines.first - phase_of(from), from, count, lane, warp_size);
    return;
  }
  for (int index = pack * lane; index < count; index += pack * warp_size) {
    __pipeline_memcpy_async(lines.first + index + lines.shift(index), from + index, pack_bytes);
  }
}

/// Calls copy(shared, offset in global memory, bytes) for the lane's share of a bulk copy.
template <typename Copy>
__device__ void for_own_runs(const Lines& lines, int vectors, int lane, Copy copy) {
  const int length = lines.stride - lines.gap;
  const int runs = lines.gap == 0 ? 1 : vectors;
  const int bytes = (lines.gap == 0 ? vectors : 1) * length * sizeof(float);
  for (int run = lane; run < runs; run += warp_size) {
    copy(lines.first + run * lines.stride, run * length, bytes);
  }
}

/// Multiplies the 32 vectors from `first_vector` on. Those past the stage's end give sums that are
/// not copied out.
template <typename Entry, int Squares>
__device__ void multiply_vectors(const Launch& launch, const float* entries, const Lines& inputs,
                                 const Lines& outputs, int first_vector, int lane) {
  const DirectedBatch& batch = launch.batch;
  const int output_squares = launch.tiling.slices * Squares;
  const int spacing = launch.tiling.vector_spacing;
  const int place = lane % 4;
  unsigned own_inputs[lane_vectors];
  float* own_sums[lane_vectors];
#pragma unroll
  for (int index = 0; index < lane_vectors; ++index) {
    const int vector = first_vector + tensor_vector(lane / 4, index, spacing);
    own_inputs[index] = __cvta_generic_to_shared(inputs.first + vector * inputs.stride + place);
    own_sums[index] = outputs.first + vector * outputs.stride + place;
  }

#pragma unroll 1
  for (int first_square = 0; first_square < output_squares; first_square += Squares) {
    const float2* own_entries =
        reinterpret_cast<const float2*>(entries) + first_square * warp_size + lane;
    float4 sums[Squares][2] = {};
#pragma unroll 1
    for (int term = 0; term < batch.terms;
         term += side, own_entries += output_squares * warp_size) {
      float factors[lane_vectors][2];
#pragma unroll
      for (int index = 0; index < lane_vectors; ++index) {
        const float first = read_shared<float>(own_inputs[index] + term * sizeof(float));
        const float second = read_shared<float>(own_inputs[index] + (term + 4) * sizeof(float));
        factors[index][0] = term + place < batch.terms ? first : 0;
        factors[index][1] = term + place + 4 < batch.terms ? second : 0;
      }
      const SplitInputs split(factors);
#pragma unroll
      for (int square = 0; square < Squares; ++square) {
        float4 products[2] = {};
        split.add_square<Entry>(own_entries[square * warp_size], products);
        add_to(sums[square], products);
      }
    }
#pragma unroll
    for (int square = 0; square < Squares; ++square) {
      const int output = side * (first_square + square);
      if (output + place < batch.outputs) {
        own_sums[0][output] = sums[square][0].x;
        own_sums[1][output] = sums[square][0].z;
        own_sums[2][output] = sums[square][1].x;
        own_sums[3][output] = sums[square][1].z;
      }
      if (output + place + 4 < batch.outputs) {
        own_sums[0][output + 4] = sums[square][0].y;
        own_sums[1][output + 4] = sums[square][0].w;
        own_sums[2][output + 4] = sums[square][1].y;
        own_sums[3][output + 4] = sums[square][1].w;
      }
    }
  }
}

template <typename Entry, int Squares>
__global__ void __launch_bounds__(most_threads, 2) multiply_on_tensor_cores(const Launch launch) {
  extern __shared__ uint4 staged[];
  const DirectedBatch& batch = launch.batch;
  const Tiling& tiling = launch.tiling;
  // The blocks of a matrix take turns at its vectors, so that all read and write near one another.
  const unsigned turn = blockIdx.x % static_cast<unsigned>(tiling.vector_tiles);
  const Tile tile(launch, blockIdx.x - turn, 0);
  const int warp = threadIdx.x / warp_size;
  const int lane = threadIdx.x % warp_size;
  const int output_squares = tiling.slices * Squares;
  const int term_squares = tiling.depth / side;
  auto* entries = reinterpret_cast<float*>(staged);
  float* room =
      entries + side * output_squares * tiling.depth + warp * (tiling.input_room + tiling.sum_room);
  const float* input = input_of<float>(launch, tile, 0);
  const Output<float> output(launch, tile.first_product);
  const Lines inputs(room, phase_of(input), batch.terms);
  const Lines sums(room + tiling.input_room, output.phase(), batch.outputs);

  const int warps = blockDim.x / warp_size;
  const std::int64_t start = (std::int64_t{turn} * warps + warp) * tiling.lanes;
  const std::int64_t stride = tiling.vector_tiles * warps * tiling.lanes;
  const auto vectors_from = [&](std::int64_t first) -> int {
    return min(std::int64_t{tiling.lanes}, batch.vectors - first);
  };
  // Every stage but the last has a multiple of 32 vectors.
  const bool may_be_bulk = tensor::has_bulk_copies && phase_of(input) == 0 && output.phase() == 0 &&
                           launch.scalars.alpha == 1 && launch.scalars.beta == 0;
  const auto is_bulk = [&](std::int64_t first) {
    return may_be_bulk && vectors_from(first) % pack == 0;
  };
  auto& arrival = *reinterpret_cast<tensor::Barrier*>(room + tiling.input_room - pack);
  if (may_be_bulk && lane == 0) {
    arrival.initialise(1);
  }
  __syncwarp();
  const auto start_stage = [&](std::int64_t first) {
    if (first >= batch.vectors) {
      return;
    }
    const float* from = input + first * batch.terms;
    const int count = vectors_from(first) * batch.terms;
    if (!is_bulk(first)) {
      start_inputs(inputs, from, count, lane);
      __pipeline_commit();
    } else if constexpr (tensor::has_bulk_copies) {
      if (lane == 0) {
        arrival.arrive_and_expect(count * sizeof(float));
      }
      for_own_runs(inputs, vectors_from(first), lane, [&](float* to, int offset, int bytes) {
        arrival.copy(to, from + offset, bytes);
      });
    }
  };
  start_stage(start);
  start_entries(entries, corner_of<Entry>(launch, tile), batch, output_squares, term_squares);
  finish_copies();

  int parity = 0;
  for (std::int64_t first = start; first < batch.vectors; first += stride) {
    const int vectors = vectors_from(first);
    if (is_bulk(first)) {
      arrival.wait(parity);
      parity ^= 1;
    }
    __pipeline_wait_prior(0);
    tensor::wait_for_bulk_stores();
    __syncwarp();
    for (int vector = 0; vector < vectors; vector += tensor_vectors) {
      multiply_vectors<Entry, Squares>(launch, entries, inputs, sums, vector, lane);
    }
    tensor::release_to_bulk_copies();
    __syncwarp();
    start_stage(first + stride);
    if (is_bulk(first)) {
      float* to = output.first() + first * batch.outputs;
      for_own_runs(sums, vectors, lane, [&](const float* from, int offset, int bytes) {
        tensor::store_in_bulk(to + offset, from, bytes);
      });
      continue;
    }
    const int count = vectors * batch.outputs;
#pragma unroll 2
    for (int index = pack * lane - output.phase(); index < count; index += pack * warp_size) {
      output.write_pack(first * batch.outputs, sums.first + sums.shift(index), index, count);
    }
  }
  tensor::wait_for_bulk_stores();
}

}  // namespace

void run_tensor(const Launch& launch, const DeviceInfo& gpu, cudaStream_t stream) {
  const Tiling& tiling = launch.tiling;
  with_entry_type(launch, [&]<typename Entry>(Entry /*entry*/) {
    if constexpr (std::is_same_v<NumberOf<Entry>, float>) {
      void (*const kernels[most_tensor_squares])(Launch) = {
          multiply_on_tensor_cores<Entry, 1>, multiply_on_tensor_cores<Entry, 2>,
          multiply_on_tensor_cores<Entry, 3>, multiply_on_tensor_cores<Entry, 4>,
          multiply_on_tensor_cores<Entry, 5>};
      const auto kernel = kernels[tiling.rows / side - 1];
      allow_shared_memory(kernel, gpu.shared_bytes_per_block);
      kernel<<<tiling.blocks, tiling.threads, tiling.shared_bytes, stream>>>(launch);
    }
  });
  check_launch("the batch kernel for tensor cores");
}

}  // namespace cometune::kernels::cuda::batch
