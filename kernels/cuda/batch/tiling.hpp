#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "cometune/base/device.hpp"
#include "cometune/kernels/batches.hpp"

/// The GPU's kernels for regular workloads. They find all their addresses by arithmetic.
namespace cometune::kernels::cuda::batch {

enum class Route {
  staged,  ///< small matrices: a block copies many to shared memory, and a thread sums an output
  direct,  ///< large matrices with few vectors: they pass through registers
  tiled,   ///< a matrix with many vectors: a thread keeps a tile of sums in registers
  tensor,  ///< a small matrix with many vectors: it stays in shared memory, for the tensor cores
  tensor_tiled,   ///< a larger one: tiles of it pass through shared memory, for the tensor cores
  tensor_direct,  ///< a large matrix with a few vectors: it passes through registers, for them too
};

inline constexpr int warp_size = 32;
inline constexpr int most_threads = 256;
inline constexpr int pack_bytes = 16;  ///< of the widest load
inline constexpr int tiled_vectors_per_thread = 4;
inline constexpr int widest_direct_vectors = 12;

/// The tensor route cuts a matrix into squares, and a warp takes some of them for 32 vectors at
/// once.
inline constexpr int tensor_side = 8;
inline constexpr int tensor_vectors = 32;
inline constexpr int most_tensor_squares = 5;

/// On the direct route for tensor cores: the terms of one turn, and the most threads in a block and
/// blocks in a multiprocessor.
inline constexpr int tensor_direct_terms = 32;
inline constexpr int tensor_direct_threads = 128;
inline constexpr int tensor_direct_blocks = 4;

/// A batch, with all else that decides its tiling.
struct Job {
  DirectedBatch batch;
  int entry_bytes = 0;
  int number_bytes = 0;
  bool is_complex = false;
  bool by_pointers = false;
  bool is_aligned = true;  ///< the three buffers start on packs

  bool is_fp64() const { return number_bytes == (is_complex ? 16 : 8); }
};

/// A user's or the tuner's. Zero leaves the choice to the tiling.
struct Wishes {
  int kilobytes = 0;
  int lanes = 0;
};

/// How a launch divides a batch. A *team* is the threads that take one tile: some outputs of some
/// vectors of one matrix, over one *split* of the terms. Splits are added by a second launch.
struct Tiling {
  Route route = Route::direct;
  int tile_outputs = 0;
  int tile_vectors = 0;
  int split_terms = 0;
  int output_tiles = 1;
  std::int64_t vector_tiles = 1;
  int splits = 1;

  int teams = 1;       ///< in a block
  int lanes = 1;       ///< a team's threads along a line; when tiled, along the vectors
  int slices = 1;      ///< a team's threads across the lines; when tiled, along the outputs
  int rows = 1;        ///< outputs of a thread
  bool packs = false;  ///< when direct, a load takes 16 bytes

  // These are for the tiled kernel. Rooms count numbers.
  int depth = 0;               ///< the terms of a chunk
  bool keeps_entries = false;  ///< all tiles of a block have the same ones
  int input_room = 0;
  int sum_room = 0;  ///< at least the inputs'

  // The tensor route has `slices` passes over `rows` outputs each. A warp has the two rooms to
  // itself, for a stage of `lanes` vectors, and one chunk has all terms.
  int vector_spacing = 1;  ///< see `tensor_vector`

  // In tensor tiles, `lanes` and `slices` count warps, and `rows` a warp's outputs.
  int chunk_room = 0;  ///< for the inputs, and then the entries

  int threads = 0;
  std::int64_t blocks = 0;  ///< when tiled, fewer take turns at these
  std::size_t shared_bytes = 0;
};

/// None if the route cannot take the job. The direct one takes any.
std::optional<Tiling> make_tiling(Route route, const Job& job, Wishes wishes,
                                  const DeviceInfo& gpu);

/// The cost model: how long the launch keeps the whole GPU busy.
double busy_seconds(const Tiling& tiling, const Job& job, const DeviceInfo& gpu);

/// The loads along the terms that a direct kernel's thread issues before it uses the first.
COMETUNE_HOST_DEVICE constexpr int direct_steps(int rows, bool along_lines, bool packs) {
  if (rows == 1) {
    return packs ? 4 : 8;
  }
  return along_lines && packs ? 2 : 4;
}

/// The blocks that a multiprocessor should hold, which limits a thread's registers.
COMETUNE_HOST_DEVICE constexpr int direct_blocks(int sum_bytes, bool along_lines, bool packs) {
  if (sum_bytes == 4 && !packs) {
    return 5;
  }
  if (sum_bytes <= 16) {
    return along_lines && packs ? 3 : 4;
  }
  return sum_bytes <= 32 ? 3 : 2;
}

/// In shared memory, from `count` numbers of one line to those of the next, for lines that are
/// `length` apart in global memory. Each keeps its place within a pack and shares no pack with
/// another, and the stride is no multiple of two packs, which would start many lines in one bank.
COMETUNE_HOST_DEVICE constexpr int padded_stride(int count, int length, int pack) {
  const int least = count + pack - 1;
  const int stride = least + ((length - least) & (pack - 1));
  return stride % (2 * pack) == 0 ? stride + pack : stride;
}

/// The same, but whole lines stay as they lie where they can.
COMETUNE_HOST_DEVICE constexpr int staged_stride(int count, int length, int pack) {
  return count == length && length % (2 * pack) != 0 ? length : padded_stride(count, length, pack);
}

/// From one term's entries to the next one's.
COMETUNE_HOST_DEVICE constexpr int entry_stride(const Tiling& tiling, int pack) {
  return (tiling.slices * tiling.rows / pack | 1) * pack;
}

/// From one vector to the next in the tensor route's shared memory, if they start on packs.
COMETUNE_HOST_DEVICE constexpr int tensor_stride(int length) {
  return length % 8 == 0 ? length + 4 : length;
}

/// Which of a warp's 32 vectors is the `index`th of one of its eight groups of lanes. The spacing,
/// 1, 2 or 4, decides which vectors are read together, and so whether they share banks.
COMETUNE_HOST_DEVICE constexpr int tensor_vector(int group, int index, int spacing) {
  const int within = index & (spacing - 1);
  return group * spacing + within + (index - within) * 8;
}

/// In tensor tiles, the least stride at which lines keep their places within a pack and share no
/// pack. Aligned lines then start in different banks too.
COMETUNE_HOST_DEVICE constexpr int chunk_stride(int count, std::int64_t length, int pack) {
  const int least = count + pack - 1;
  return least + static_cast<int>((length - least) & (pack - 1));
}

COMETUNE_HOST_DEVICE constexpr int tensor_sum_stride(const Tiling& tiling) {
  return tiling.slices * tiling.rows + 8 / tiling.vector_spacing;
}

/// Shared memory for a copy of that many bytes, which keeps their place within a pack.
COMETUNE_HOST_DEVICE constexpr int staging_bytes(int bytes) {
  return (bytes + 2 * pack_bytes - 1) / pack_bytes * pack_bytes;
}

}  // namespace cometune::kernels::cuda::batch
