#include "cometune/kernels/batches.hpp"

#include <algorithm>
#include <utility>

namespace cometune::kernels {
namespace {

/// Each batch costs a launch, so sizes that change this often are better taken as a list.
constexpr std::size_t most_found_batches = 4096;

bool continues(const Batch& batch, const Matrix& matrix, std::int64_t vectors) {
  Matrix expected = batch.matrix(batch.count);
  // The second matrix sets the step.
  expected.offset = batch.count == 1 ? matrix.offset : expected.offset;
  return vectors == batch.vectors && matrix == expected;
}

}  // namespace

std::vector<Batch> find_batches(const Workload& workload) {
  if (!workload.batches.empty() || workload.before || workload.after) {
    return workload.batches;
  }
  std::vector<Batch> batches;
  Product next;
  std::int64_t end = 0;
  for (auto product = workload.products.begin(); product != workload.products.end();) {
    next.matrix = product->matrix;
    const Matrix& matrix = workload.matrices[next.matrix];
    std::int64_t vectors = 0;
    for (; product != workload.products.end() && *product == next; ++product, ++vectors) {
      next.from += matrix.columns;
      next.to += matrix.rows;
    }
    const std::int64_t span = span_of(matrix);
    if (vectors == 0 || span == 0 || std::exchange(end, matrix.offset + span) > matrix.offset) {
      return {};
    }
    if (!batches.empty() && continues(batches.back(), matrix, vectors)) {
      Batch& batch = batches.back();
      batch.step = batch.count++ == 1 ? matrix.offset - batch.offset : batch.step;
    } else if (batches.size() < most_found_batches) {
      batches.push_back(
          {matrix.rows, matrix.columns, 1, vectors, matrix.leading_dimension, span, matrix.offset});
    } else {
      return {};
    }
  }
  const bool fills_vectors = next.from == workload.x_size && next.to == workload.y_size;
  return fills_vectors ? batches : std::vector<Batch>();
}

std::vector<DirectedBatch> directed(std::span<const Batch> batches, Direction direction) {
  const bool is_transposed = direction == Direction::transposed;
  std::vector<DirectedBatch> all;
  DirectedBatch last;
  for (const Batch& batch : batches) {
    last = {.outputs = is_transposed ? batch.columns : batch.rows,
            .terms = is_transposed ? batch.rows : batch.columns,
            .sums_along_lines = is_transposed,
            .count = batch.count,
            .vectors = batch.vectors,
            .leading_dimension = batch.leading_dimension,
            .step = batch.step,
            .offset = batch.offset,
            .from = last.from + last.products() * last.terms,
            .to = last.to + last.products() * last.outputs,
            .matrices_before = last.matrices_before + last.count,
            .products_before = last.products_before + last.products()};
    // Lines of one number that touch are one long line.
    if (batch.rows == 1 && batch.leading_dimension == 1) {
      last.sums_along_lines = !is_transposed;
      last.leading_dimension = batch.columns;
    }
    all.push_back(last);
  }
  return all;
}

std::array<DirectedBatch, 2> halves_of(const DirectedBatch& batch) {
  DirectedBatch first = batch;
  DirectedBatch second = batch;
  if (batch.count > 1) {
    first.count /= 2;
    second.count -= first.count;
    second.offset += first.count * batch.step;
    second.matrices_before += first.count;
  } else {
    first.vectors /= 2;
    second.vectors -= first.vectors;
  }
  second.from += first.products() * batch.terms;
  second.to += first.products() * batch.outputs;
  second.products_before += first.products();
  return {first, second};
}

bool has_short_sums(std::span<const Batch> batches, Numbers numbers) {
  const int longest = numbers == Numbers::complex ? 512 : 1024;
  return std::ranges::all_of(batches, [&](const Batch& batch) {
    const auto [shorter, longer] = std::minmax(batch.rows, batch.columns);
    return longer <= longest * std::min(shorter, 4);
  });
}

Schedule schedule_of(std::span<const Batch> batches, Direction direction) {
  const bool forward = direction == Direction::forward;
  Schedule schedule{.rounds = {Round()}};
  for (const Batch& batch : batches) {
    const std::int32_t rows = forward ? batch.rows : batch.columns;
    const std::int32_t columns = forward ? batch.columns : batch.rows;
    for (std::int64_t index = 0; index < batch.count; ++index) {
      const Block block{batch.matrix(index).offset, forward ? 1 : batch.leading_dimension,
                        forward ? batch.leading_dimension : 1};
      Group& group =
          schedule.rounds[0].emplace_back(Group{{rows}, {columns}, {block}, batch.vectors});
      for (std::int64_t vector = 0; vector < batch.vectors; ++vector) {
        group.from.push_back(std::exchange(schedule.x_size, schedule.x_size + columns));
        group.to.push_back(std::exchange(schedule.y_size, schedule.y_size + rows));
      }
    }
  }
  return schedule;
}

}  // namespace cometune::kernels
