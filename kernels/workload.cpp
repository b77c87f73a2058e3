#include "cometune/kernels/workload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cometune/base/error.hpp"
#include "cometune/kernels/ranges.hpp"

namespace cometune::kernels {
namespace {

void check_size(std::string_view name, std::int64_t size) {
  if (size < 0 || size > largest_size) {
    throw InputError(fmt::format("{} is {}; it must be between 0 and 2^48", name, size));
  }
}

/// An item's name for messages, such as "before.transfers[3]".
struct Item {
  std::string_view list;
  std::size_t index = 0;

  [[noreturn]] void refuse(const std::string& problem) const {
    throw InputError(fmt::format("{}[{}] {}", list, index, problem));
  }

  void check_range(std::string_view verb, std::int64_t start, std::int64_t count,
                   std::string_view size_name, std::int64_t size) const {
    if (start < 0) {
      refuse(fmt::format("{} at offset {}; offsets cannot be negative", verb, start));
    }
    if (start > size - count) {
      refuse(fmt::format("{} {} numbers at offset {}, but {} is {}; lower the offset or raise {}",
                         verb, count, start, size_name, size, size_name));
    }
  }

  void check_index(std::string_view noun, std::int32_t value, std::size_t count) const {
    if (value < 0 || value >= count) {
      refuse(fmt::format("names {} {}, but the list has {}, counted from 0", noun, value, count));
    }
  }

  void check_shape(std::int32_t rows, std::int32_t columns) const {
    if (rows < 0 || columns < 0) {
      refuse(fmt::format("is {} x {}; sizes cannot be negative", rows, columns));
    }
  }
};

void check_matrix(const Item& item, const Matrix& matrix, std::int64_t matrices_size) {
  item.check_shape(matrix.rows, matrix.columns);
  if (matrix.leading_dimension < matrix.rows) {
    item.refuse(fmt::format("has leading_dimension {}; it must be at least the {} rows",
                            matrix.leading_dimension, matrix.rows));
  }
  if (matrix.leading_dimension > largest_size / std::max(matrix.columns, 1)) {
    item.refuse("spans more than 2^48 numbers; lower its leading_dimension or columns");
  }
  item.check_range("spans", matrix.offset, span_of(matrix), "matrices_size", matrices_size);
}

void check_pattern(const Item& item, const Pattern& pattern) {
  item.check_shape(pattern.rows, pattern.columns);
  const auto& starts = pattern.row_starts;
  if (pattern.column_indices.size() != pattern.weights.size()) {
    item.refuse("needs as many column_indices as weights");
  }
  if (starts.size() != std::size_t{1} + pattern.rows || starts.front() != 0 ||
      starts.back() != pattern.weights.size() || !std::is_sorted(starts.begin(), starts.end())) {
    item.refuse("needs rows + 1 row_starts that rise from 0 to the number of weights");
  }
  for (const std::int32_t column : pattern.column_indices) {
    if (column < 0 || column >= pattern.columns) {
      item.refuse(fmt::format("has an entry in column {}, but its {} columns are counted from 0",
                              column, pattern.columns));
    }
  }
  for (const double weight : pattern.weights) {
    if (!std::isfinite(weight)) {
      item.refuse("has a weight that is not a finite number");
    }
  }
}

void check_map(const SparseMap& map, const std::string& name, const std::string& input_name,
               const std::string& output_name) {
  check_size(input_name, map.input_size);
  check_size(output_name, map.output_size);
  const std::string patterns = name + ".patterns";
  for (std::size_t index = 0; index < map.patterns.size(); ++index) {
    check_pattern({patterns, index}, map.patterns[index]);
  }
  const std::string transfers = name + ".transfers";
  std::vector<Range> outputs;
  for (std::size_t index = 0; index < map.transfers.size(); ++index) {
    const Item item{transfers, index};
    const Transfer& transfer = map.transfers[index];
    item.check_index("pattern", transfer.pattern, map.patterns.size());
    const Pattern& pattern = map.patterns[transfer.pattern];
    item.check_range("reads", transfer.from, pattern.columns, input_name, map.input_size);
    item.check_range("writes", transfer.to, pattern.rows, output_name, map.output_size);
    outputs.push_back({transfer.to, pattern.rows});
  }
  if (const auto overlap = find_partial_overlap(outputs)) {
    Item{transfers, overlap->second}.refuse(
        fmt::format("writes part of what {}[{}] writes; make their outputs the same or disjoint",
                    transfers, overlap->first));
  }
}

void check_equal(std::string_view name, std::int64_t size, std::string_view other_name,
                 std::int64_t other) {
  if (size != other) {
    throw InputError(
        fmt::format("{} is {}, but {} is {}; they must be equal", name, size, other_name, other));
  }
}

}  // namespace

void validate(const Workload& workload) {
  for (std::size_t index = 0; index < workload.matrices.size(); ++index) {
    check_matrix({"matrices", index}, workload.matrices[index],
                 std::max<std::int64_t>(workload.matrices_size, 0));
  }
  check_size("matrices_size", workload.matrices_size);
  check_size("x_size", workload.x_size);
  check_size("y_size", workload.y_size);
  check_size("applications_per_update", workload.applications_per_update);
  const char* input_name = workload.before ? "before.output_size" : "x_size";
  const char* output_name = workload.after ? "after.input_size" : "y_size";
  if (workload.before) {
    check_equal("before.input_size", workload.before->input_size, "x_size", workload.x_size);
    check_map(*workload.before, "before", "x_size", input_name);
  }
  if (workload.after) {
    check_equal("after.output_size", workload.after->output_size, "y_size", workload.y_size);
    check_map(*workload.after, "after", output_name, "y_size");
  }
  for (std::size_t index = 0; index < workload.products.size(); ++index) {
    const Item item{"products", index};
    const Product& product = workload.products[index];
    item.check_index("matrix", product.matrix, workload.matrices.size());
    const Matrix& matrix = workload.matrices[product.matrix];
    item.check_range("reads", product.from, matrix.columns, input_name, workload.input_size());
    item.check_range("writes", product.to, matrix.rows, output_name, workload.output_size());
  }
}

double count_flops(const Workload& workload) {
  double flops = 0;
  for (const Product& product : workload.products) {
    const Matrix& matrix = workload.matrices[product.matrix];
    flops += 2.0 * matrix.rows * matrix.columns;
  }
  return flops;
}

}  // namespace cometune::kernels
