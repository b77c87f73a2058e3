#pragma once

#include <algorithm>
#include <cstdint>

#include "cometune/kernels/workload.hpp"

namespace cometune::kernels {

/// Describes a workload by laying matrices and vectors one after another, and keeps its sizes.
struct WorkloadBuilder {
  /// A batch at the end of all three buffers. A leading dimension or a step of 0 leaves no gaps.
  void add_batch(Batch batch) {
    const Matrix stored = as_stored(batch.matrix(0), workload.row_major);
    batch.leading_dimension = batch.leading_dimension == 0 ? stored.rows : batch.leading_dimension;
    batch.step =
        batch.step == 0 ? capped(1.0 * batch.leading_dimension * stored.columns) : batch.step;
    batch.offset = workload.matrices_size;
    workload.batches.push_back(batch);
    const auto count = static_cast<double>(batch.count);
    workload.matrices_size = capped(batch.offset + (count - 1) * batch.step +
                                    (stored.columns - 1.0) * batch.leading_dimension + stored.rows);
    workload.x_size = capped(workload.x_size + count * batch.vectors * batch.columns);
    workload.y_size = capped(workload.y_size + count * batch.vectors * batch.rows);
  }

  /// A matrix at the end of the buffer, with `padding` numbers between its columns, or between its
  /// rows if the workload is row-major. Returns its index.
  std::int32_t add_matrix(std::int32_t rows, std::int32_t columns, std::int64_t padding = 0) {
    const std::int64_t line = workload.row_major ? columns : rows;
    workload.matrices.push_back({rows, columns, line + padding, workload.matrices_size});
    workload.matrices_size += span_of(as_stored(workload.matrices.back(), workload.row_major));
    return static_cast<std::int32_t>(workload.matrices.size() - 1);
  }

  /// Gives the matrix that many products, each with a new input and output at the vectors' ends.
  void add_vectors(std::int32_t matrix, std::int64_t count) {
    for (std::int64_t vector = 0; vector < count; ++vector) {
      add_product(matrix, workload.x_size, workload.y_size);
    }
  }

  /// y[to ...] += matrix · x[from ...]. The vectors grow to hold it.
  void add_product(std::int32_t matrix, std::int64_t from, std::int64_t to) {
    const Matrix& shape = workload.matrices.at(matrix);
    workload.products.push_back({matrix, from, to});
    workload.x_size = std::max(workload.x_size, from + shape.columns);
    workload.y_size = std::max(workload.y_size, to + shape.rows);
  }

  /// A size that `validate` will refuse if it is too large, in place of an overflow.
  static std::int64_t capped(double size) {
    return static_cast<std::int64_t>(std::clamp(size, -1.0, 2.0 * largest_size));
  }

  Workload workload;
};

}  // namespace cometune::kernels
