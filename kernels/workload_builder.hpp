#pragma once

#include <algorithm>
#include <cstdint>

#include "cometune/kernels/workload.hpp"

namespace cometune::kernels {

/// Describes a workload by laying matrices and vectors one after another, and keeps its sizes.
struct WorkloadBuilder {
  /// A column-major matrix at the end of the buffer, with `padding` numbers between its columns.
  /// Returns its index.
  std::int32_t add_matrix(std::int32_t rows, std::int32_t columns, std::int64_t padding = 0) {
    workload.matrices.push_back({rows, columns, rows + padding, workload.matrices_size});
    workload.matrices_size += span_of(workload.matrices.back());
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

  Workload workload;
};

}  // namespace cometune::kernels
