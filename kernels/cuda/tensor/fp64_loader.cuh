#pragma once

#include <cstdint>

#include "cometune/kernels/cuda/tensor/async_copy.cuh"
#include "cometune/kernels/cuda/tensor/group_view.cuh"
#include "cometune/kernels/cuda/tensor/launches.hpp"

namespace cometune::kernels::cuda::tensor {

/// The columns of one FP64 instruction.
inline constexpr int slice_columns = 8;

/// Where an instance's even column lies in a stage. Odd instances have neighbouring slices swapped,
/// which keeps the reads of two instances on different banks.
template <Fp64Shape shape>
__device__ inline int vector_place(int instance, int column) {
  return shape.matrix_numbers() + instance * fp64_columns +
         (column ^ (instance % 2 * slice_columns));
}

/// One thread's share in gathering one column segment of a tile, stage after stage.
///
///   stage = matrix[column][row], vectors[instance][column]
///
/// The thread copies pairs of numbers: two rows of every fourth column, and two columns of some
/// instances. A pair that is not one aligned 16 bytes in the caller's buffer goes in two copies.
template <Fp64Shape shape>
class Fp64Loader {
 public:
  __device__ Fp64Loader(const Fp64Product& product, const GroupView& group, const Tile& tile,
                        int segment)
      : columns_left_(group.columns(segment)), has_rows_(own_row() < tile.rows) {
    find_rows(product.matrices, group, tile, segment);
    find_vectors(product.input, group, tile, segment);
  }

  __device__ bool finished() const { return columns_left_ <= 0; }

  /// Starts the copies of the segment's next columns; beyond its end they are zeros.
  __device__ void fill(double* stage) {
    if (has_rows_) {
      copy_matrix(shared_address(stage));
    }
    copy_vectors(shared_address(stage));
    columns_left_ -= fp64_columns;
  }

 private:
  static constexpr int number = sizeof(double);
  static constexpr int instance_step = shape.consumers() / 8;
  static constexpr int own_instances = shape.vectors / instance_step;

  __device__ static int thread() { return threadIdx.x % shape.consumers(); }
  __device__ static int own_row() { return thread() / 32 * 16 + thread() % 8 * 2; }
  __device__ static int own_matrix_column() { return thread() % 32 / 8; }
  __device__ static int own_instance(int i) { return thread() / 8 + i * instance_step; }
  __device__ static int own_vector_column() { return thread() % 8 * 2; }

  __device__ static bool aligned(const double* pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer) % 16 == 0;
  }

  __device__ void find_rows(const double* matrices, const GroupView& group, const Tile& tile,
                            int segment) {
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      const RowPlace place = group.locate(tile, min(own_row() + i, tile.rows - 1));
      const Block block = group.block(place.segment, segment);
      present_[i] = block.offset != none && own_row() + i < tile.rows;
      strides_[i] = 4 * block.column_stride;
      rows_[i] = matrices;
      if (present_[i]) {
        rows_[i] +=
            block.offset + place.row * block.row_stride + own_matrix_column() * block.column_stride;
      }
    }
    rows_paired_ = present_[0] && present_[1] && rows_[1] == rows_[0] + 1 &&
                   strides_[0] == strides_[1] && aligned(rows_[0]);
  }

  /// Instances beyond the tile's are not copied: their sums are never written.
  __device__ void find_vectors(const double* input, const GroupView& group, const Tile& tile,
                               int segment) {
#pragma unroll
    for (int i = 0; i < own_instances; ++i) {
      if (own_instance(i) < tile.instances) {
        vectors_[i] = input + group.from(tile.first_instance + own_instance(i), segment) +
                      own_vector_column();
        vectors_paired_ = vectors_paired_ && aligned(vectors_[i]);
        vector_count_ = i + 1;
      }
    }
  }

  __device__ void copy_matrix(std::uint32_t stage) {
    const std::uint32_t to =
        stage + (own_matrix_column() * shape.column_stride() + own_row()) * number;
    constexpr int column_bytes = shape.column_stride() * number;
    if (rows_paired_ && columns_left_ >= fp64_columns) {
#pragma unroll
      for (int column = 0; column < fp64_columns; column += 4) {
        copy_16_async(to + column * column_bytes, rows_[0]);
        rows_[0] += strides_[0];
      }
      return;
    }
    if (rows_paired_) {
      rows_[1] = rows_[0] + 1;
    }
    const int left = columns_left_ - own_matrix_column();
#pragma unroll
    for (int column = 0; column < fp64_columns; column += 4) {
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        copy_8_async(to + column * column_bytes + i * number, rows_[i],
                     present_[i] && column < left);
        rows_[i] += strides_[i];
      }
    }
  }

  __device__ void copy_vectors(std::uint32_t stage) {
    const std::uint32_t first =
        stage + vector_place<shape>(own_instance(0), own_vector_column()) * number;
    const auto for_each_vector = [&](auto copy) {
#pragma unroll
      for (int i = 0; i < own_instances; ++i) {
        if (i < vector_count_) {
          copy(first + i * instance_step * fp64_columns * number, vectors_[i]);
        }
        vectors_[i] += fp64_columns;
      }
    };
    const int left = columns_left_ - own_vector_column();
    if (vectors_paired_ && left >= 2) {
      for_each_vector([](std::uint32_t to, const double* from) { copy_16_async(to, from); });
    } else {
      for_each_vector([&](std::uint32_t to, const double* from) {
        copy_8_async(to, from, left >= 1);
        copy_8_async(to + number, from + 1, left >= 2);
      });
    }
  }

  int columns_left_;
  bool has_rows_;  ///< the sums of rows beyond the tile's are never written
  int vector_count_ = 0;
  const double* rows_[2] = {};
  std::int64_t strides_[2] = {};
  const double* vectors_[own_instances] = {};
  bool present_[2] = {};
  bool rows_paired_ = false;
  bool vectors_paired_ = true;
};

}  // namespace cometune::kernels::cuda::tensor
