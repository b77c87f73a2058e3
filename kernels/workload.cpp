#include "cometune/kernels/workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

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

void check_matrix(const Item& item, const Matrix& matrix, const Workload& workload) {
  item.check_shape(matrix.rows, matrix.columns);
  const Matrix stored = as_stored(matrix, workload.row_major);
  if (stored.leading_dimension < stored.rows) {
    item.refuse(fmt::format("has leading_dimension {}; it must be at least the {} {}",
                            stored.leading_dimension, stored.rows,
                            workload.row_major ? "columns" : "rows"));
  }
  if (stored.leading_dimension > largest_size / std::max(stored.columns, 1)) {
    item.refuse("spans more than 2^48 numbers; lower its leading_dimension or columns");
  }
  item.check_range("spans", stored.offset, span_of(stored), "matrices_size",
                   std::max<std::int64_t>(workload.matrices_size, 0));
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

/// Returns where its last matrix ends.
std::int64_t check_batch(const Item& item, const Batch& batch, const Workload& workload) {
  if (std::min<std::int64_t>({batch.rows, batch.columns, batch.count, batch.vectors}) < 1) {
    item.refuse("needs at least 1 for rows, columns, count and vectors");
  }
  check_matrix(item, batch.matrix(0), workload);
  const std::int64_t span = span_of(as_stored(batch.matrix(0), workload.row_major));
  if (batch.step < span) {
    item.refuse(fmt::format("has step {}, but a matrix spans {}; give a shared matrix more vectors",
                            batch.step, span));
  }
  const double longest = 1.0 * batch.vectors * std::max(batch.rows, batch.columns);
  if (static_cast<double>(batch.count) * std::max<double>(batch.step, longest) > largest_size) {
    item.refuse("reaches past 2^48 numbers; lower its sizes, count or vectors");
  }
  check_matrix(item, batch.matrix(batch.count - 1), workload);
  return batch.matrix(batch.count - 1).offset + span;
}

void check_batches(const Workload& workload) {
  if (!workload.matrices.empty() || !workload.products.empty() || workload.before ||
      workload.after) {
    throw InputError("a workload with batches can have no other matrices, products or maps");
  }
  std::int64_t end = 0;
  std::int64_t inputs = 0;
  std::int64_t outputs = 0;
  for (std::size_t index = 0; index < workload.batches.size(); ++index) {
    const Item item{"batches", index};
    const Batch& batch = workload.batches[index];
    if (std::exchange(end, check_batch(item, batch, workload)) > batch.offset) {
      item.refuse("begins before the batch before it ends; raise its offset");
    }
    inputs += batch.products() * batch.columns;
    outputs += batch.products() * batch.rows;
    check_size("the batches' vectors' length", std::max(inputs, outputs));
  }
  check_equal("x_size", workload.x_size, "the length of the batches' inputs", inputs);
  check_equal("y_size", workload.y_size, "the length of the batches' outputs", outputs);
}

}  // namespace

void validate(const Workload& workload) {
  for (std::size_t index = 0; index < workload.matrices.size(); ++index) {
    check_matrix({"matrices", index}, workload.matrices[index], workload);
  }
  if (!workload.batches.empty()) {
    check_batches(workload);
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
  for (const Batch& batch : workload.batches) {
    flops += 2.0 * batch.rows * batch.columns * batch.products();
  }
  return workload.numbers == Numbers::complex ? 4 * flops : flops;
}

Workload transposed(Workload workload) {
  for (Matrix& matrix : workload.matrices) {
    std::swap(matrix.rows, matrix.columns);
  }
  for (Batch& batch : workload.batches) {
    std::swap(batch.rows, batch.columns);
  }
  for (Product& product : workload.products) {
    std::swap(product.from, product.to);
  }
  for (std::optional<SparseMap>* map : {&workload.before, &workload.after}) {
    if (*map) {
      *map = transposed(**map);
    }
  }
  std::swap(workload.before, workload.after);
  std::swap(workload.x_size, workload.y_size);
  workload.row_major = !workload.row_major;
  return workload;
}

Workload listed(Workload workload) {
  // So that a slip in a count is reported before it fills the memory.
  constexpr double most_products = 2e8;
  double products = 0;
  for (const Batch& batch : workload.batches) {
    products += static_cast<double>(batch.products());
  }
  if (products > most_products) {
    throw InputError(fmt::format("{:.3g} products are too many to list one by one", products));
  }
  Product next{.matrix = -1};
  for (const Batch& batch : std::exchange(workload.batches, {})) {
    for (std::int64_t index = 0; index < batch.count; ++index) {
      workload.matrices.push_back(batch.matrix(index));
      ++next.matrix;
      for (std::int64_t vector = 0; vector < batch.vectors; ++vector) {
        workload.products.push_back(next);
        next.from += batch.columns;
        next.to += batch.rows;
      }
    }
  }
  return workload;
}

}  // namespace cometune::kernels
