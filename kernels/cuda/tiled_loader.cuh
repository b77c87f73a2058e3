#pragma once

#include <type_traits>

#include "cometune/kernels/cuda/pack.cuh"
#include "cometune/kernels/cuda/tiled_kernel.hpp"

/// How the tiled kernel brings its operands to shared memory.
namespace cometune::kernels::cuda {

/// A Tiling as constants that device code can use.
template <typename Number, std::size_t index>
struct Shape {
  using Real = Number;
  static constexpr Tiling tiling = [] {
    if constexpr (std::is_same_v<Real, float>) {
      return float_tilings[index];
    } else {
      return double_tilings[index];
    }
  }();
  static constexpr int pack = Pack<Real>::size;
  static constexpr int rows = tiling.rows;
  static constexpr int vectors = tiling.vectors;
  static constexpr int thread_rows = tiling.thread_rows;
  static constexpr int thread_vectors = tiling.thread_vectors;
  static constexpr int depth = tiling.depth;
  static constexpr int blocks_per_unit = tiling.blocks_per_unit;

  static constexpr int threads = rows / thread_rows * (vectors / thread_vectors);
};

/// `depth` columns of the tile's rows, and the same entries of its vectors.
template <typename Shape>
struct Stage {
  using Real = typename Shape::Real;
  Pack<Real> matrix[Shape::depth][Shape::rows / Shape::pack];
  /// The spare pack spreads the transposing stores over the banks.
  Pack<Real> inputs[Shape::depth][Shape::vectors / Shape::pack + 1];
};

/// A pack of a tile's rows, found in its group.
struct RowPlace {
  int segment;
  int row;
  int count;  ///< the segment's rows from here on; 0 below the group's last row
};

template <int pack>
__device__ RowPlace place_of(int tile_row, const TiledTask& task, const GroupRecord& group,
                             const GroupTable& table) {
  int row = task.first_row + tile_row;
  for (int segment = task.row_segment; segment < group.row_segments; ++segment) {
    const int size = __ldg(table.sizes + group.row_sizes_at + segment);
    if (row < size) {
      return {segment, row, size - row};
    }
    row -= (size + pack - 1) / pack * pack;
  }
  return {0, 0, 0};
}

/// Walks a tile's columns, segment by segment. Each thread fetches one pack of rows for a few
/// columns and a few packs of one vector into registers, and stores them a step later. It uses
/// 16-byte loads wherever its own addresses allow them, and pads every edge with zeros.
template <typename Shape>
class TileLoader {
  using Real = typename Shape::Real;
  static constexpr int pack = Shape::pack;
  static constexpr int column_threads = Shape::threads / (Shape::rows / pack);
  static constexpr int matrix_loads = Shape::depth / column_threads;
  static constexpr int vector_threads = Shape::threads / Shape::vectors;
  static constexpr int input_loads = Shape::depth / (vector_threads * pack);
  static_assert(matrix_loads * column_threads == Shape::depth);
  static_assert(input_loads * vector_threads * pack == Shape::depth);

 public:
  /// What a thread needs only when it enters a segment. It waits in shared memory, since
  /// registers are scarce.
  struct Route {
    const Block* block;
    const std::int64_t* from;
    const std::int32_t* size;
    int row;
    int rows;
    int segments_left;
  };

  __device__ TileLoader(const Arguments<Real>& arguments, const TiledTask& task, Route& route) {
    const GroupTable& table = arguments.table;
    const GroupRecord& group = table.groups[task.group];
    const RowPlace place = place_of<pack>(row_pack() * pack, task, group, table);
    // Spare vectors repeat the last one.
    const std::int64_t instance = min(task.first_instance + vector(), group.instances - 1);
    route = {table.blocks + group.blocks_at + std::int64_t{place.segment} * group.column_segments,
             table.from + group.from_at + instance * group.column_segments,
             table.sizes + group.column_sizes_at,
             place.row,
             place.count,
             group.column_segments};
  }

  /// Past the last column it does nothing.
  __device__ void fetch(const Arguments<Real>& arguments, bool transposed, Route& route) {
    if (columns_left_ >= Shape::depth && all_is_packed_) {
      fetch_matrix_packs();
      fetch_input_packs();
      advance(stride_);
      return;
    }
    while (columns_left_ <= 0) {
      if (route.segments_left == 0) {
        return;
      }
      enter_segment(arguments, transposed, route);
    }
    if (columns_left_ >= Shape::depth && matrix_is_packed(transposed)) {
      fetch_matrix_packs();
    } else {
      fetch_matrix_singly(transposed);
    }
    if (columns_left_ >= Shape::depth && is_pack_aligned(input_)) {
      fetch_input_packs();
    } else {
      fetch_input_singly();
    }
    advance(transposed ? 1 : stride_);
  }

  __device__ void store(Stage<Shape>& stage) const {
#pragma unroll
    for (int load = 0; load < matrix_loads; ++load) {
      stage.matrix[matrix_column() + load * column_threads][row_pack()] = matrix_packs_[load];
    }
#pragma unroll
    for (int load = 0; load < input_loads; ++load) {
#pragma unroll
      for (int index = 0; index < pack; ++index) {
        const int column = input_column() + load * vector_threads * pack + index;
        stage.inputs[column][vector() / pack].at[vector() % pack] = input_packs_[load].at[index];
      }
    }
  }

 private:
  // Eight neighbouring threads fetch 128 contiguous bytes of one column.
  __device__ static unsigned row_pack() {
    return threadIdx.x % 8 + threadIdx.x / (8 * column_threads) * 8;
  }
  __device__ static int matrix_column() { return threadIdx.x / 8 % column_threads; }
  __device__ static unsigned vector() { return threadIdx.x / vector_threads; }
  __device__ static int input_column() { return threadIdx.x % vector_threads * pack; }

  __device__ void enter_segment(const Arguments<Real>& arguments, bool transposed, Route& route) {
    const Block* block = route.block++;
    const std::int64_t offset = __ldg(&block->offset);
    stride_ = __ldg(transposed ? &block->row_stride : &block->column_stride);
    columns_left_ = __ldg(route.size++);
    input_ = arguments.input + __ldg(route.from++) + input_column();
    matrix_ = arguments.matrices + offset +
              (transposed ? route.row * stride_ + matrix_column()
                          : route.row + matrix_column() * stride_);
    rows_ = offset == none ? 0 : route.rows;
    all_is_packed_ = matrix_is_packed(transposed) && is_pack_aligned(input_);
    --route.segments_left;
  }

  __device__ bool matrix_is_packed(bool transposed) const {
    return !transposed && rows_ >= pack && stride_ % pack == 0 && is_pack_aligned(matrix_);
  }

  __device__ void advance(std::int64_t column_stride) {
    matrix_ += Shape::depth * column_stride;
    input_ += Shape::depth;
    columns_left_ -= Shape::depth;
  }

  __device__ void fetch_matrix_packs() {
#pragma unroll
    for (int load = 0; load < matrix_loads; ++load) {
      matrix_packs_[load] = load_pack(matrix_ + load * column_threads * stride_);
    }
  }

  __device__ void fetch_input_packs() {
#pragma unroll
    for (int load = 0; load < input_loads; ++load) {
      input_packs_[load] = load_pack(input_ + load * vector_threads * pack);
    }
  }

  __device__ void fetch_matrix_singly(bool transposed) {
    const std::int64_t row_stride = transposed ? stride_ : 1;
    const std::int64_t column_stride = transposed ? 1 : stride_;
#pragma unroll
    for (int load = 0; load < matrix_loads; ++load) {
      const int rows = matrix_column() + load * column_threads < columns_left_ ? rows_ : 0;
      const Real* column = matrix_ + load * column_threads * column_stride;
#pragma unroll
      for (int row = 0; row < pack; ++row) {
        matrix_packs_[load].at[row] = row < rows ? __ldg(column + row * row_stride) : 0;
      }
    }
  }

  __device__ void fetch_input_singly() {
    const int left = columns_left_ - input_column();
#pragma unroll
    for (int load = 0; load < input_loads; ++load) {
#pragma unroll
      for (int index = 0; index < pack; ++index) {
        const int column = load * vector_threads * pack + index;
        input_packs_[load].at[index] = column < left ? __ldg(input_ + column) : 0;
      }
    }
  }

  const Real* matrix_ = nullptr;
  const Real* input_ = nullptr;
  std::int64_t stride_ = 0;  ///< of the two strides, the one that need not be 1
  int columns_left_ = 0;
  int rows_ = 0;
  bool all_is_packed_ = false;
  Pack<Real> matrix_packs_[matrix_loads] = {};
  Pack<Real> input_packs_[input_loads] = {};
};

}  // namespace cometune::kernels::cuda
