#pragma once

#include <cstdint>

#include "cometune/base/host_device.hpp"
#include "cometune/kernels/cuda/rates.hpp"
#include "cometune/kernels/cuda/tensor/tile.hpp"

/// How FP32 operands are stored for the FP16 tensor cores. Matrices and vectors look alike: a
/// *line* is a row of a group's matrix or one instance's input, and a *panel* is a tile's lines.
///
///   panel  = chunk, chunk, ...               a chunk lies within one of the caller's matrices
///   chunk  = scales[line], step, step, ...   a step is 16 columns
///   step   = strip, strip, ...               a strip is 8 lines
///   strip  = high part, low part             no low part in the `fast` class
///   part   = core, core                      a core is 8 lines of 8 FP16 numbers, 128 bytes
///
/// number ≈ scale · (high + low). The scale is a power of two for each line in each chunk.
/// A chunk is copied to shared memory as it is; wgmma and ldmatrix both read whole cores.
namespace cometune::kernels::cuda::tensor {

inline constexpr int step_columns = 16;
inline constexpr int strip_lines = 8;
inline constexpr int core_bytes = 128;
inline constexpr int part_bytes = 2 * core_bytes;
inline constexpr int split_tile_rows = 128;
/// Panels are padded with lines of zeros to a multiple of this.
inline constexpr int line_multiple = 16;

/// Tensor cores round sums towards zero, so that the bias grows with a chunk's length. Four steps
/// keep it within the `fp32` class.
COMETUNE_HOST_DEVICE constexpr int most_steps(int parts) {
  return parts == 2 ? 4 : 8;
}

COMETUNE_HOST_DEVICE constexpr int padded_lines(int lines) {
  return round_up(lines, line_multiple);
}

/// In these three, `lines` includes the padding.
COMETUNE_HOST_DEVICE constexpr int scale_bytes(int lines) {
  return round_up(lines * static_cast<int>(sizeof(float)), core_bytes);
}

COMETUNE_HOST_DEVICE constexpr int step_bytes(int lines, int parts) {
  return lines / strip_lines * parts * part_bytes;
}

COMETUNE_HOST_DEVICE constexpr int chunk_bytes(int lines, int steps, int parts) {
  return scale_bytes(lines) + steps * step_bytes(lines, parts);
}

/// Where a line's scale lies. Of each 16 lines, a thread needs 2t, 2t + 1, 2t + 8 and 2t + 9, so
/// these lie together.
COMETUNE_HOST_DEVICE constexpr int scale_position(int line) {
  return line / 16 * 16 + line % 8 / 2 * 4 + line / 8 % 2 * 2 + line % 2;
}

/// Columns that the tensor core sums by itself. All panels of a group are cut alike.
struct Chunk {
  std::int32_t segment = 0;
  std::int32_t first_column = 0;  ///< within the segment
  std::int32_t columns = 0;
  std::int32_t steps_before = 0;  ///< in the group's earlier chunks

  COMETUNE_HOST_DEVICE int steps() const { return divide_up(columns, step_columns); }
};

/// The rows, or the instances, of a tile.
struct Panel {
  Tile tile;
  std::int64_t offset = 0;  ///< bytes into the buffer of split operands
  std::int32_t first_chunk = 0;
  std::int32_t chunks = 0;
};

/// A tile with the two panels whose product it is.
struct SplitTile {
  Tile tile;
  std::int64_t matrix_offset = 0;
  std::int64_t vector_offset = 0;
  std::int32_t first_chunk = 0;
  std::int32_t chunks = 0;
};

/// The knobs of a kernel on split operands.
struct SplitShape {
  int parts = 2;
  int vectors = 0;  ///< the most in a tile; a multiple of `line_multiple`
  int steps = 0;    ///< the most in a chunk

  COMETUNE_HOST_DEVICE int matrix_bytes() const {
    return chunk_bytes(split_tile_rows, steps, parts);
  }

  /// Shared memory for one chunk of both operands.
  COMETUNE_HOST_DEVICE int stage_bytes() const {
    return matrix_bytes() + chunk_bytes(vectors, steps, parts);
  }
};

}  // namespace cometune::kernels::cuda::tensor
