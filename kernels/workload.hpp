#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "cometune/kernels/sparse_map.hpp"

namespace cometune::kernels {

/// A matrix inside the caller's one buffer of matrices, column-major unless the workload says
/// otherwise. Offsets and sizes here and below count numbers, not bytes.
struct Matrix {
  std::int32_t rows = 0;
  std::int32_t columns = 0;
  std::int64_t leading_dimension = 0;
  std::int64_t offset = 0;

  bool operator==(const Matrix&) const = default;
};

/// The most numbers in a buffer: small enough that sums of counts of bytes cannot overflow.
inline constexpr std::int64_t largest_size = std::int64_t{1} << 48;

/// The column-major matrix that lies in the same numbers.
constexpr Matrix as_stored(const Matrix& matrix, bool row_major) {
  return row_major ? Matrix{matrix.columns, matrix.rows, matrix.leading_dimension, matrix.offset}
                   : matrix;
}

/// Numbers from a column-major matrix's first entry to its last.
constexpr std::int64_t span_of(const Matrix& matrix) {
  const bool empty = matrix.rows == 0 || matrix.columns == 0;
  return empty ? 0 : (matrix.columns - 1) * matrix.leading_dimension + matrix.rows;
}

/// `count` matrices of one size, `step` apart, each with `vectors` products. The inputs of all
/// those follow one another in x, after the earlier batches', and so do the outputs in y.
struct Batch {
  std::int32_t rows = 0;
  std::int32_t columns = 0;
  std::int64_t count = 1;
  std::int64_t vectors = 1;
  std::int64_t leading_dimension = 0;
  std::int64_t step = 0;
  std::int64_t offset = 0;

  Matrix matrix(std::int64_t index) const {
    return {rows, columns, leading_dimension, offset + index * step};
  }
  std::int64_t products() const { return count * vectors; }

  bool operator==(const Batch&) const = default;
};

/// What the buffers hold. Vectors and sums always have the precision of the accuracy class.
enum class Numbers {
  real,
  fp16,     ///< only the matrices are IEEE half-precision numbers
  bf16,     ///< only the matrices are bfloat16 numbers
  complex,  ///< each is its real part and then its imaginary one
};

inline constexpr std::array<std::string_view, 4> numbers_names{"real", "fp16", "bf16", "complex"};

constexpr bool has_short_matrices(Numbers numbers) {
  return numbers == Numbers::fp16 || numbers == Numbers::bf16;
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
  /// These take the place of matrices, products and maps, at a cost that does not grow with counts.
  std::vector<Batch> batches;
  bool row_major = false;           ///< a leading dimension then leads from row to row
  Numbers numbers = Numbers::real;  ///< others need a regular workload
  /// Each buffer is an array of pointers, one for each matrix or product of the batches.
  bool by_pointers = false;

  /// Lengths of the vectors that the products' offsets refer to.
  std::int64_t input_size() const { return before ? before->output_size : x_size; }
  std::int64_t output_size() const { return after ? after->input_size : y_size; }

  static auto fields(auto& self) {
    auto& [name, matrices, products, size, x_size, y_size, before, after, per_update, batches,
           row_major, numbers, by_pointers] = self;
    return std::tie(name, matrices, products, size, x_size, y_size, before, after, per_update,
                    batches, row_major, numbers, by_pointers);
  }

  bool operator==(const Workload&) const = default;
};

/// Throws InputError, naming the first matrix, product or transfer that is out of bounds.
void validate(const Workload& workload);

/// Floating-point operations in one application's products.
double count_flops(const Workload& workload);

/// The transposed operator, on the same buffer of matrices. It is row-major if this one is not.
Workload transposed(Workload workload);

/// The same, with its batches written out as matrices and products.
Workload listed(Workload workload);

}  // namespace cometune::kernels
