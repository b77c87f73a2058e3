#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "cometune/kernels/sparse_map.hpp"

namespace cometune::kernels {

/// A column-major matrix inside the caller's one buffer of matrices. Offsets and sizes here and
/// below count numbers, not bytes.
struct Matrix {
  std::int32_t rows = 0;
  std::int32_t columns = 0;
  std::int64_t leading_dimension = 0;
  std::int64_t offset = 0;

  bool operator==(const Matrix&) const = default;
};

/// The most numbers in a buffer: small enough that sums of counts of bytes cannot overflow.
inline constexpr std::int64_t largest_size = std::int64_t{1} << 48;

/// Numbers from a matrix's first entry to its last.
constexpr std::int64_t span_of(const Matrix& matrix) {
  const bool empty = matrix.rows == 0 || matrix.columns == 0;
  return empty ? 0 : (matrix.columns - 1) * matrix.leading_dimension + matrix.rows;
}

/// output[to ...] += matrices[matrix] · input[from ...]
struct Product {
  std::int32_t matrix = 0;
  std::int64_t from = 0;
  std::int64_t to = 0;

  bool operator==(const Product&) const = default;
};

/// The operator  y ← α · after(products(before(x))) + β · y,  without its numbers.
///
/// Products may share matrices, read overlapping inputs and add into overlapping outputs.
struct Workload {
  std::string name;
  std::vector<Matrix> matrices;
  std::vector<Product> products;
  std::int64_t matrices_size = 0;  ///< length of the buffer of matrices
  std::int64_t x_size = 0;
  std::int64_t y_size = 0;
  std::optional<SparseMap> before;  ///< from x to the products' input
  std::optional<SparseMap> after;   ///< from the products' output to y
  /// Applications that follow each change of the matrices; 0 if they never change.
  std::int64_t applications_per_update = 0;

  /// Lengths of the vectors that the products' offsets refer to.
  std::int64_t input_size() const { return before ? before->output_size : x_size; }
  std::int64_t output_size() const { return after ? after->input_size : y_size; }

  static auto fields(auto& self) {
    auto& [name, matrices, products, size, x_size, y_size, before, after, per_update] = self;
    return std::tie(name, matrices, products, size, x_size, y_size, before, after, per_update);
  }

  bool operator==(const Workload&) const = default;
};

/// Throws InputError, naming the first matrix, product or transfer that is out of bounds.
void validate(const Workload& workload);

/// Floating-point operations in one application's products.
double count_flops(const Workload& workload);

}  // namespace cometune::kernels
