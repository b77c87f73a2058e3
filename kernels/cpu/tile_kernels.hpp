#pragma once

// The inner loops, written once and compiled for each instruction set. They call no library
// function, as the linker could keep its AVX-512 copy for the whole program.
//
// multiply: a tile of sums stays in registers while a panel (in L1) meets the inputs (in L2).
//
//                      depth ≤ 256          vectors ≤ 12 (AVX-512) or 6
//                   ┌───────────────┐      ┌─┬─┬─┐      ┌─┬─┬─┐
//    two registers  │     panel     │  ·   │ │ │ │  →   │ sums│
//    high           └───────────────┘      │ │ │ │      └─┴─┴─┘
//                    the next panel is     └─┴─┴─┘
//                    fetched meanwhile     broadcast
//
// stream: four columns at a time pass through registers once, for up to four vectors whose sums
// stay in L1. Each comes from its own quarter of the block, as a core fetches four distant runs of
// memory faster than one. Transposed, the same four stored columns give dot products instead.

#include <cstdint>

#include "cometune/kernels/cpu/tiles.hpp"

#define COMETUNE_UNROLL _Pragma("GCC unroll 16")

namespace cometune::kernels::cpu {

/// Each instruction set has its own register width, so no instantiation is shared between two.
template <typename Number, int register_bytes, int tile_vectors>
class TileKernels {
 public:
  static constexpr Tiles<Number> table() {
    return {panel_rows, tile_vectors, pack, multiply, stream};
  }

 private:
  using Index = std::int64_t;
  using Register [[gnu::vector_size(register_bytes), gnu::aligned(sizeof(Number))]] = Number;

  static constexpr int lanes = register_bytes / sizeof(Number);
  static constexpr int panel_rows = 2 * lanes;
  static constexpr int line = 64 / sizeof(Number);
  static constexpr int stream_width = 4;
  static constexpr Index stream_lookahead_bytes = 1024;

  static Index least(Index left, Index right) { return left < right ? left : right; }
  static Register load(const Number* from) { return *reinterpret_cast<const Register*>(from); }
  static void store(Number* to, Register value) { *reinterpret_cast<Register*>(to) = value; }
  static void fetch_to_l2(const Number* address) { __builtin_prefetch(address, 0, 2); }

  static void pack(BlockView<Number> block, Index top, Index depth, Number* panels) {
    constexpr Index band = 16;  // columns, so that reads and writes both use whole cache lines
    for (Index left = 0; left < block.columns; left += band) {
      const Index right = least(left + band, block.columns);
      for (Index row = 0; row < block.rows;) {
        const Index inside = (top + row) % panel_rows;
        const Index height = least(panel_rows - inside, block.rows - row);
        for (Index column = left; column < right; ++column) {
          const Number* from = block.corner + row * block.row_stride + column * block.column_stride;
          Number* to = panels + (top + row - inside) * depth + column * panel_rows + inside;
          if (height == panel_rows && block.row_stride == 1) {
            fetch_to_l2(from + band * block.column_stride);
            store(to, load(from));
            store(to + lanes, load(from + lanes));
            continue;
          }
          for (Index index = 0; index < height; ++index) {
            to[index] = from[index * block.row_stride];
          }
        }
        row += height;
      }
    }
  }

  /// Each step also fetches from `ahead`, which moves by `ahead_step` numbers.
  template <int count>
  static void tile(const Number* panel, Index depth, const Vectors<Number>& vectors, bool add,
                   const Number* ahead, Index ahead_step) {
    if constexpr (count > 1) {
      if (vectors.count < count) {
        tile<count - 1>(panel, depth, vectors, add, ahead, ahead_step);
        return;
      }
    }
    Number* const sums = vectors.sums;
    const Index sum_stride = vectors.sum_stride;
    Register upper[count];
    Register lower[count];
    COMETUNE_UNROLL for (int vector = 0; vector < count; ++vector) {
      upper[vector] = Register{};
      lower[vector] = Register{};
      __builtin_prefetch(sums + vector * sum_stride, 1);
      __builtin_prefetch(sums + vector * sum_stride + panel_rows - 1, 1);
    }
    const Number* const end = vectors.inputs + depth;
#pragma GCC unroll 2
    for (const Number* input = vectors.inputs; input != end; ++input) {
      const Register upper_entries = load(panel);
      const Register lower_entries = load(panel + lanes);
      fetch_to_l2(ahead);
      if constexpr (panel_rows > line && count < tile_vectors - 1) {
        fetch_to_l2(ahead + line);
      }
      COMETUNE_UNROLL for (int vector = 0; vector < count; ++vector) {
        upper[vector] += upper_entries * input[vector * input_stride];
        lower[vector] += lower_entries * input[vector * input_stride];
      }
      panel += panel_rows;
      ahead += ahead_step;
    }
    COMETUNE_UNROLL for (int vector = 0; vector < count; ++vector) {
      Number* sum = sums + vector * sum_stride;
      store(sum, add ? load(sum) + upper[vector] : upper[vector]);
      store(sum + lanes, add ? load(sum + lanes) + lower[vector] : lower[vector]);
    }
  }

  static void multiply(const Number* panels, Index panel_count, Index depth,
                       Vectors<Number> vectors, bool add) {
    // Equal tiles: a narrow last one would wait on the latency of its few sums.
    const Index tiles = (vectors.count + tile_vectors - 1) / tile_vectors;
    const Index narrow = vectors.count / tiles;
    const Index wide_tiles = vectors.count % tiles;
    const Index ahead_step = (panel_rows + tiles - 1) / tiles;
    for (Index index = 0; index < panel_count; ++index) {
      const Number* panel = panels + index * panel_rows * depth;
      Vectors<Number> some{vectors.inputs, vectors.sums + index * panel_rows, vectors.sum_stride};
      for (Index place = 0; place < tiles; ++place) {
        some.count = place < wide_tiles ? narrow + 1 : narrow;
        const Number* ahead = panel + (panel_rows + least(place * ahead_step, panel_rows)) * depth;
        tile<tile_vectors>(panel, depth, some, add, ahead,
                           place * ahead_step < panel_rows ? ahead_step : 0);
        some.inputs += some.count * input_stride;
        some.sums += some.count * some.sum_stride;
      }
    }
  }

  /// sums[row] += Σ entries[column · stride + row] · inputs[column · step], over `width` columns.
  template <int width, int count>
  static void add_columns(const Number* entries, Index stride, Index step, Index rows, Index ahead,
                          Vectors<Number> vectors) {
    Number factors[count][width];
    COMETUNE_UNROLL for (int index = 0; index < count * width; ++index) {
      factors[index / width][index % width] =
          vectors.inputs[index / width * input_stride + index % width * step];
    }
    Index row = 0;
    for (; row + lanes <= rows; row += lanes) {
      Register columns[width];
      COMETUNE_UNROLL for (int column = 0; column < width; ++column) {
        columns[column] = load(entries + column * stride + row);
        __builtin_prefetch(entries + column * stride + row + ahead);
      }
      COMETUNE_UNROLL for (int vector = 0; vector < count; ++vector) {
        Register sum = load(vectors.sums + vector * vectors.sum_stride + row);
        COMETUNE_UNROLL for (int column = 0; column < width; ++column) {
          sum += columns[column] * factors[vector][column];
        }
        store(vectors.sums + vector * vectors.sum_stride + row, sum);
      }
    }
    for (; row < rows; ++row) {
      COMETUNE_UNROLL for (int vector = 0; vector < count; ++vector) {
        Number sum = vectors.sums[vector * vectors.sum_stride + row];
        COMETUNE_UNROLL for (int column = 0; column < width; ++column) {
          sum += entries[column * stride + row] * factors[vector][column];
        }
        vectors.sums[vector * vectors.sum_stride + row] = sum;
      }
    }
  }

  /// sums[row · step] += Σ entries[row · stride + column] · inputs[column], for `width` rows.
  template <int width>
  static void add_rows(const Number* entries, Index stride, Index step, Index columns, Index ahead,
                       const Number* inputs, Number* sums) {
    Register partial[width] = {};
    const Index whole = columns - columns % lanes;
    for (Index column = 0; column < whole; column += lanes) {
      COMETUNE_UNROLL for (int row = 0; row < width; ++row) {
        partial[row] += load(entries + row * stride + column) * load(inputs + column);
        __builtin_prefetch(entries + row * stride + column + ahead);
      }
    }
    COMETUNE_UNROLL for (int row = 0; row < width; ++row) {
      Number sum = 0;
      COMETUNE_UNROLL for (int lane = 0; lane < lanes; ++lane) {
        sum += partial[row][lane];
      }
      for (Index column = whole; column < columns; ++column) {
        sum += entries[row * stride + column] * inputs[column];
      }
      sums[row * step] += sum;
    }
  }

  /// All vectors against the stored columns first, first + step, ..., `width` in all.
  template <int width>
  static void stream_band(const BlockView<Number>& block, Index first, Index step, Index ahead,
                          const Vectors<Number>& vectors) {
    const bool plain = block.row_stride == 1;
    const Index leading_dimension = plain ? block.column_stride : block.row_stride;
    const Number* entries = block.corner + first * leading_dimension;
    const Index stride = step * leading_dimension;
    for (Index vector = 0; vector < vectors.count;) {
      const Number* inputs = vectors.inputs + vector * input_stride;
      Number* sums = vectors.sums + vector * vectors.sum_stride;
      const Vectors<Number> some{inputs + first, sums, vectors.sum_stride};
      if (!plain) {
        add_rows<width>(entries, stride, step, block.columns, ahead, inputs, sums + first);
        ++vector;
      } else if (vectors.count - vector >= 4) {
        add_columns<width, 4>(entries, stride, step, block.rows, ahead, some);
        vector += 4;
      } else if (vectors.count - vector >= 2) {
        add_columns<width, 2>(entries, stride, step, block.rows, ahead, some);
        vector += 2;
      } else {
        add_columns<width, 1>(entries, stride, step, block.rows, ahead, some);
        ++vector;
      }
    }
  }

  static void stream(BlockView<Number> block, Vectors<Number> vectors) {
    const bool plain = block.row_stride == 1;
    const Index stored_columns = plain ? block.columns : block.rows;
    const Index column_bytes = (plain ? block.rows : block.columns) * sizeof(Number);
    const Index ahead = (stream_lookahead_bytes / column_bytes + 1) *
                        (plain ? block.column_stride : block.row_stride);
    const Index step = stored_columns / stream_width;
    for (Index first = 0; first < step; ++first) {
      stream_band<stream_width>(block, first, step, ahead, vectors);
    }
    for (Index first = step * stream_width; first < stored_columns; ++first) {
      stream_band<1>(block, first, 1, ahead, vectors);
    }
  }
};

template <int register_bytes, int tile_vectors>
constexpr TileSet make_tile_set() {
  return {TileKernels<float, register_bytes, tile_vectors>::table(),
          TileKernels<double, register_bytes, tile_vectors>::table()};
}

}  // namespace cometune::kernels::cpu
