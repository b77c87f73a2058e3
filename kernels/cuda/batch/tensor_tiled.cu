// A matrix of any size with many vectors, on the tensor cores. A block takes a tile of outputs and
// vectors, and copies the next chunk of terms while it sums one. A warp has 32 of the vectors and
// up to four squares of the outputs. The sums leave through shared memory, over the chunks.
//
//     inputs 0 │ entries 0 │ inputs 1 │ entries 1
//
// Operands keep the layout of global memory, with lines of any alignment, so nothing is packed.
#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/batch/addresses.cuh"
#include "cometune/kernels/cuda/batch/tensor_products.cuh"

namespace cometune::kernels::cuda::batch {
namespace {

constexpr int side = tensor_side;

/// Copies the first `bytes` of a pack, and fills the rest with zeros. The rest of the memory's line
/// comes into the L2 cache too, for the next chunk.
__device__ void start_pack([[maybe_unused]] void* to, [[maybe_unused]] const void* from,
                           [[maybe_unused]] int bytes) {
#if __CUDA_ARCH__ >= 800
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(to));
  asm volatile("cp.async.cg.shared.global.L2::256B [%0], [%1], 16, %2;" ::"r"(address), "l"(from),
               "r"(bytes)
               : "memory");
#endif
}

/// A block's copies of one operand's chunks: runs of `length` items, `leading` apart. Each keeps
/// its place within a pack, and has zeros where the operand ends.
///
/// Lines that are a multiple of a pack apart start at the same place within one. So a thread copies
/// the same pack of such lines, and finds each by two additions.
template <typename Item>
class ChunkCopier {
 public:
  /// Every chunk has the phase of `first`.
  __device__ ChunkCopier(const Item* first, std::int64_t leading, int length)
      : leading_(leading),
        length_(length),
        phase_(phase_of(first)),
        stride_(chunk_stride(length, leading, pack)),
        slots_((length + (phase_ == 0 && leading % pack == 0 ? 0 : 2 * pack - 2)) / pack),
        step_(max(static_cast<int>(blockDim.x) / slots_ / pack, 1) * pack),
        per_line_(slots_) {}

  __device__ int phase() const { return phase_; }
  __device__ int stride() const { return stride_; }

  /// Copies `lines` of `length` items, and fills with zeros up to `padded_lines`. A pack that
  /// reaches before `start` or past `end` is copied by items.
  __device__ void start(Item* room, const Item* from, int lines, int padded_lines, int length,
                        const Item* start, const Item* end) const {
#pragma unroll 1
    for (int index = threadIdx.x; index < step_ * slots_; index += blockDim.x) {
      int line = index / per_line_;
      const int beginning = phase_ + line * stride_;
      const int first = (index - line * slots_) * pack - (beginning & (pack - 1));
      if (first >= length_) {
        continue;
      }
      const int items = min(max(length - first, 0), pack);
      const Item* source = from + line * leading_ + first;
      Item* to = room + beginning + first;
      const auto advance = [&] {
        source += step_ * leading_;
        to += step_ * stride_;
      };
      const auto copy_by_items = [&] {
        for (int item = 0; item < pack; ++item) {
          to[item] = item < items && source + item >= start ? source[item] : Item{};
        }
      };
      for (; line < lines && source < start; line += step_, advance()) {
        copy_by_items();
      }
#pragma unroll 2
      for (; line < lines && items > 0 && source + pack <= end; line += step_, advance()) {
        start_pack(to, source, items * sizeof(Item));
      }
#pragma unroll 1
      for (; line < lines && items > 0; line += step_, advance()) {
        copy_by_items();
      }
      for (; line < padded_lines; line += step_, advance()) {
        *reinterpret_cast<uint4*>(to) = {};
      }
    }
  }

 private:
  static constexpr int pack = pack_bytes / sizeof(Item);

  std::int64_t leading_;
  int length_;
  int phase_;
  int stride_;
  int slots_;  ///< packs that a line may touch
  int step_;   ///< from one of a thread's lines to the next
  Divisor per_line_;
};

/// Where a lane finds its operands in a chunk, as offsets in bytes.
struct LaneOffsets {
  unsigned inputs[lane_vectors];
  unsigned entries;
  unsigned entry_term;  ///< from one term's entry to the next one's
  unsigned entry_output;
};

template <typename Entry, int Squares>
__device__ void sum_eight_terms(unsigned chunk, const LaneOffsets& offsets, int term,
                                float4 (&sums)[Squares][2]) {
  float factors[lane_vectors][2];
#pragma unroll
  for (int index = 0; index < lane_vectors; ++index) {
    const unsigned address = chunk + offsets.inputs[index] + term * sizeof(float);
    factors[index][0] = read_shared<float>(address);
    factors[index][1] = read_shared<float>(address + 4 * sizeof(float));
  }
  const unsigned first = chunk + offsets.entries + term * offsets.entry_term;
  const unsigned second = first + 4 * offsets.entry_term;
  float2 entries[Squares];
#pragma unroll
  for (int square = 0; square < Squares; ++square) {
    const unsigned step = square * side * offsets.entry_output;
    entries[square] = {widen(read_shared<Entry>(first + step)),
                       widen(read_shared<Entry>(second + step))};
  }
  const SplitInputs inputs(factors);
#pragma unroll
  for (int square = 0; square < Squares; ++square) {
    inputs.add_square<Entry>(entries[square], sums[square]);
  }
}

template <typename Entry, int Squares>
__device__ void sum_chunk(unsigned chunk, const LaneOffsets& offsets, int terms,
                          float4 (&sums)[Squares][2]) {
  // So many roundings towards zero bias a sum by about a third of what its class allows.
  constexpr int terms_in_cores = 4 * side;
#pragma unroll 1
  for (int first = 0; first < terms; first += terms_in_cores) {
    float4 products[Squares][2] = {};
#pragma unroll 1
    for (int term = first; term < min(first + terms_in_cores, terms); term += side) {
      sum_eight_terms<Entry>(chunk, offsets, term, products);
    }
#pragma unroll
    for (int square = 0; square < Squares; ++square) {
      add_to(sums[square], products[square]);
    }
  }
}

/// `vectors` are the lane's, and `first_output` is that of its first square.
template <int Squares>
__device__ void store_sums(const Launch& launch, const Tile& tile, float* room,
                           const int (&vectors)[lane_vectors], int first_output,
                           const float4 (&sums)[Squares][2]) {
  const int stride = tensor_sum_stride(launch.tiling);
#pragma unroll
  for (int index = 0; index < lane_vectors; ++index) {
    auto* to = reinterpret_cast<float2*>(room + vectors[index] * stride + first_output);
#pragma unroll
    for (int square = 0; square < Squares; ++square) {
      const float4 four = sums[square][index / 2];
      to[square * side / 2] = index % 2 == 0 ? float2{four.x, four.y} : float2{four.z, four.w};
    }
  }
  __syncthreads();
  const Output<float> output(launch, tile, 0);
  const int step = max(static_cast<int>(blockDim.x) / tile.outputs, 1);
  for (int index = threadIdx.x; index < step * tile.outputs; index += blockDim.x) {
    const int place = index % tile.outputs;
#pragma unroll 4
    for (int vector = index / tile.outputs; vector < tile.vectors; vector += step) {
      output.write(std::int64_t{vector} * launch.batch.outputs + place,
                   room[vector * stride + place]);
    }
  }
}

template <typename Entry, int Squares>
__global__ void __launch_bounds__(most_threads, 2) multiply_tensor_tiles(const Launch launch) {
  extern __shared__ uint4 staged[];
  const DirectedBatch& batch = launch.batch;
  const Tiling& tiling = launch.tiling;
  const Tile tile(launch, blockIdx.x, 0);
  const bool along = batch.sums_along_lines;
  const float* input = input_of<float>(launch, tile, 0);
  const Entry* corner = corner_of<Entry>(launch, tile);
  const ChunkCopier inputs(input, batch.terms, tiling.depth);
  const ChunkCopier entries(corner, batch.leading_dimension,
                            along ? tiling.depth : tiling.tile_outputs);
  const float* inputs_end =
      static_cast<const float*>(launch.input) + batch.from + batch.products() * batch.terms;
  const Entry* entries_end = corner +
                             (batch.outputs - 1 - tile.first_output) * batch.output_stride() +
                             (batch.terms - 1 - tile.first_term) * batch.term_stride() + 1;
  auto* rooms = reinterpret_cast<float*>(staged);
  const auto start_chunk = [&](int first, int turn) {
    float* room = rooms + turn * tiling.chunk_room;
    const int terms = min(tiling.depth, tile.terms - first);
    inputs.start(room, input + first, tile.vectors, tile.vectors, terms,
                 static_cast<const float*>(launch.input), inputs_end);
    entries.start(reinterpret_cast<Entry*>(room + tiling.input_room),
                  corner + first * batch.term_stride(), along ? tile.outputs : terms,
                  along ? tile.outputs : tiling.depth, along ? terms : tile.outputs,
                  static_cast<const Entry*>(launch.matrices), entries_end);
  };
  start_chunk(0, 0);

  const int warp = threadIdx.x / warp_size;
  const int slice = warp / tiling.lanes;
  const int group = threadIdx.x % warp_size / 4;
  const int place = threadIdx.x % 4;
  int vectors[lane_vectors];
  LaneOffsets offsets;
#pragma unroll
  for (int index = 0; index < lane_vectors; ++index) {
    vectors[index] = (warp - slice * tiling.lanes) * tensor_vectors +
                     tensor_vector(group, index, tiling.vector_spacing);
    offsets.inputs[index] =
        sizeof(float) * (inputs.phase() + vectors[index] * inputs.stride() + place);
  }
  offsets.entry_term = sizeof(Entry) * (along ? 1 : entries.stride());
  offsets.entry_output = sizeof(Entry) * (along ? entries.stride() : 1);
  offsets.entries = sizeof(float) * tiling.input_room + sizeof(Entry) * entries.phase() +
                    (slice * tiling.rows + group) * offsets.entry_output +
                    place * offsets.entry_term;

  float4 sums[Squares][2] = {};
  for (int first = 0, turn = 0; first < tile.terms; first += tiling.depth, turn ^= 1) {
    finish_copies();
    if (first + tiling.depth < tile.terms) {
      start_chunk(first + tiling.depth, turn ^ 1);
    }
    sum_chunk<Entry>(__cvta_generic_to_shared(rooms + turn * tiling.chunk_room), offsets,
                     min(tiling.depth, tile.terms - first), sums);
  }
  __syncthreads();
  store_sums(launch, tile, rooms, vectors, slice * tiling.rows + 2 * place, sums);
}

}  // namespace

void run_tensor_tiled(const Launch& launch, const DeviceInfo& gpu, cudaStream_t stream) {
  const Tiling& tiling = launch.tiling;
  with_entry_type(launch, [&]<typename Entry>(Entry /*entry*/) {
    if constexpr (std::is_same_v<NumberOf<Entry>, float>) {
      void (*const kernels[])(Launch) = {
          multiply_tensor_tiles<Entry, 1>, multiply_tensor_tiles<Entry, 2>,
          multiply_tensor_tiles<Entry, 3>, multiply_tensor_tiles<Entry, 4>};
      const auto kernel = kernels[tiling.rows / side - 1];
      allow_shared_memory(kernel, gpu.shared_bytes_per_block);
      kernel<<<tiling.blocks, tiling.threads, tiling.shared_bytes, stream>>>(launch);
    }
  });
  check_launch("the tiled batch kernel for tensor cores");
}

}  // namespace cometune::kernels::cuda::batch
