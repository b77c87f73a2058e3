#pragma once

#include <cstdint>

namespace cometune::kernels::cpu {

/// The most columns that one call of a kernel sums. Short sums keep FP32 within its class.
inline constexpr int deepest_chunk = 256;

/// Numbers between two vectors' gathered inputs. Not a power of two, which would put them all in
/// the same sets of the cache.
inline constexpr int input_stride = deepest_chunk + 16;

/// Part of a matrix in the caller's buffer.
template <typename Number>
struct BlockView {
  const Number* corner;
  std::int64_t row_stride;
  std::int64_t column_stride;
  std::int64_t rows;
  std::int64_t columns;
};

/// Vector v has its inputs at inputs + v · input_stride and its sums at sums + v · sum_stride.
template <typename Number>
struct Vectors {
  const Number* inputs;
  Number* sums;
  std::int64_t sum_stride;
  std::int64_t count;
};

/// The inner loops for one instruction set and precision. A packed matrix is a row of panels, each
/// `panel_rows` high and stored column by column.
template <typename Number>
struct Tiles {
  int panel_rows;
  int tile_vectors;

  /// Copies a block into panels `depth` wide, whose column at `panels` gets it from row `top` on.
  void (*pack)(BlockView<Number> block, std::int64_t top, std::int64_t depth, Number* panels);

  /// sums = panels · inputs, or sums += that. Writes whole panels' worth of rows.
  void (*multiply)(const Number* panels, std::int64_t panel_count, std::int64_t depth,
                   Vectors<Number> vectors, bool add);

  /// sums += block · inputs, reading the block once from where it lies.
  void (*stream)(BlockView<Number> block, Vectors<Number> vectors);
};

struct TileSet {
  Tiles<float> float32;
  Tiles<double> float64;
};

extern const TileSet portable_tiles;
extern const TileSet avx2_tiles;
extern const TileSet avx512_tiles;

}  // namespace cometune::kernels::cpu
