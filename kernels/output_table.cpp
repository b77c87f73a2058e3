#include "cometune/kernels/output_table.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace cometune::kernels {
namespace {

constexpr std::int64_t largest_index = std::numeric_limits<std::int32_t>::max();

/// Calls `visit(from, to, outputs, terms, matrix)` for each product that has any entries.
template <typename Visit>
void for_directed_products(const Workload& workload, bool forward, Visit visit) {
  for (const Product& product : workload.products) {
    const Matrix& matrix = workload.matrices[product.matrix];
    if (span_of(matrix) == 0) {
      continue;
    }
    if (forward) {
      visit(product.from, product.to, matrix.rows, matrix.columns, matrix);
    } else {
      visit(product.to, product.from, matrix.columns, matrix.rows, matrix);
    }
  }
}

void cut_output(const Workload& workload, bool forward, OutputTable& table) {
  const auto size = static_cast<std::int32_t>(forward ? workload.y_size : workload.x_size);
  std::vector<bool> is_cut(size + std::size_t{1});
  for_directed_products(workload, forward, [&](auto, auto to, auto outputs, auto, const Matrix&) {
    is_cut[to] = true;
    is_cut[to + outputs] = true;
  });
  table.owners.resize(size);
  for (std::int32_t output = 0; output < size; ++output) {
    if (output == 0 || is_cut[output] ||
        output - table.stretches.back().first_output == OutputTable::longest) {
      table.stretches.push_back({output});
    }
    table.owners[output] = static_cast<std::int32_t>(table.stretches.size() - 1);
  }
  table.stretches.push_back({size});
}

/// Calls `visit(stretch, piece)` in the order of the products.
template <typename Visit>
void for_pieces(const Workload& workload, bool forward, const OutputTable& table, Visit visit) {
  for_directed_products(
      workload, forward,
      [&](std::int64_t from, std::int64_t to, int outputs, int terms, const Matrix& matrix) {
        const std::int64_t output_stride = forward ? 1 : matrix.leading_dimension;
        const std::int64_t term_stride = forward ? matrix.leading_dimension : 1;
        for (std::int32_t stretch = table.owners[to]; stretch <= table.owners[to + outputs - 1];
             ++stretch) {
          const std::int64_t line =
              matrix.offset + (table.stretches[stretch].first_output - to) * output_stride;
          for (std::int64_t term = 0; term < terms; term += OutputTable::longest) {
            // A leading dimension that is too large belongs to a matrix of one column, and is not
            // used.
            visit(stretch, OutputTable::Piece{static_cast<std::int32_t>(line + term * term_stride),
                                              static_cast<std::int32_t>(std::min(
                                                  matrix.leading_dimension, largest_index)),
                                              static_cast<std::int32_t>(from + term),
                                              static_cast<std::int32_t>(std::min<std::int64_t>(
                                                  terms - term, OutputTable::longest))});
          }
        }
      });
}

}  // namespace

std::string output_table_objection(const Request& request) {
  const Workload& workload = request.workload();
  if (workload.before || workload.after) {
    return "it takes no maps";
  }
  if (std::max({workload.matrices_size, workload.x_size, workload.y_size}) > largest_index) {
    return "it takes buffers of less than 2^31 numbers";
  }
  return ListVariant::list_objection(request);
}

std::string why_no_output_table(const Request& request) {
  // A batch costs a launch, which is as long as some hundred small products take.
  constexpr std::int64_t least_products_per_batch = 256;
  std::int64_t products = 0;
  for (const Batch& batch : request.batches()) {
    products += batch.products();
  }
  const std::int64_t batches = std::ssize(request.batches());
  if (batches == 1 || products > least_products_per_batch * batches) {
    return "a regular batch needs no table, so it runs only if it is named";
  }
  return output_table_objection(request);
}

OutputTable make_output_table(const Request& request, Direction direction) {
  const Workload& workload = request.listed();
  const bool forward = direction == Direction::forward;
  OutputTable table;
  cut_output(workload, forward, table);

  // A counting sort by stretch.
  std::vector<std::int64_t> next(table.stretches.size());
  for_pieces(workload, forward, table, [&](std::int32_t stretch, auto) { ++next[stretch]; });
  std::int64_t pieces = 0;
  for (std::size_t stretch = 0; stretch < next.size(); ++stretch) {
    table.stretches[stretch].first_piece = static_cast<std::int32_t>(pieces);
    pieces += std::exchange(next[stretch], pieces);
  }
  if (pieces > largest_index) {
    throw OutOfMemory("the products overlap in more than 2^31 pieces");
  }
  table.pieces.resize(pieces);
  for_pieces(workload, forward, table, [&](std::int32_t stretch, OutputTable::Piece piece) {
    table.pieces[next[stretch]++] = piece;
  });
  return table;
}

}  // namespace cometune::kernels
