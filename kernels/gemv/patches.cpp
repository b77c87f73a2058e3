#include "cometune/kernels/gemv/patches.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace cometune::kernels {
namespace {

std::int64_t end_of(const Matrix& matrix) {
  return matrix.offset + span_of(matrix);
}

void sort_and_drop_repeats(std::vector<Range>& ranges) {
  const auto key = [](const Range& range) { return std::pair(range.start, range.size); };
  std::erase_if(ranges, [](const Range& range) { return range.size == 0; });
  std::ranges::sort(ranges, {}, key);
  ranges.erase(std::ranges::unique(ranges, {}, key).begin(), ranges.end());
}

/// Blocks of one large matrix interleave without sharing numbers, so this looks at every column.
bool share_numbers(std::span<const Matrix> matrices) {
  if (matrices.size() == 1) {
    return false;
  }
  std::vector<Range> columns;
  for (const Matrix& matrix : matrices) {
    for (std::int64_t column = 0; column < matrix.columns; ++column) {
      columns.push_back({matrix.offset + column * matrix.leading_dimension, matrix.rows});
    }
  }
  std::ranges::sort(columns, {}, &Range::start);
  return std::ranges::adjacent_find(columns, [](const Range& first, const Range& second) {
           return first.start + first.size > second.start;
         }) != columns.end();
}

/// Cuts a matrix into patches small enough to share out evenly among threads.
void add_patches(const Matrix& matrix, double scale, std::vector<Patch>& patches) {
  constexpr std::int32_t patch_numbers = 1 << 17;
  const std::int32_t step = std::max(1, patch_numbers / matrix.rows);
  for (std::int32_t column = 0; column < matrix.columns; column += step) {
    patches.push_back({.offset = matrix.offset + column * matrix.leading_dimension,
                       .leading_dimension = matrix.leading_dimension,
                       .rows = matrix.rows,
                       .columns = std::min(step, matrix.columns - column),
                       .scale = scale});
  }
}

std::vector<Patch> patches_of(std::vector<Matrix> matrices, std::uint32_t key) {
  std::erase_if(matrices, [](const Matrix& one) { return one.rows == 0 || one.columns == 0; });
  std::ranges::sort(matrices, {}, &Matrix::offset);
  std::vector<Patch> patches;
  for (std::size_t first = 0, last = 0; first < matrices.size(); first = last) {
    std::int64_t end = end_of(matrices[first]);
    for (last = first + 1; last < matrices.size() && matrices[last].offset < end; ++last) {
      end = std::max(end, end_of(matrices[last]));
    }
    const bool one_scale = share_numbers(std::span(matrices).subspan(first, last - first));
    for (std::size_t index = first; index < last; ++index) {
      const auto uniform = draw<double>({.key = key}, one_scale ? first : index);
      add_patches(matrices[index], std::pow(10.0, 12 * uniform - 6), patches);
    }
  }
  return patches;
}

}  // namespace

std::vector<Patch> matrix_patches(const Workload& workload, std::uint32_t key) {
  return patches_of(workload.matrices, key);
}

std::vector<Patch> input_patches(const Workload& workload, std::uint32_t key) {
  std::vector<Range> ranges;
  if (workload.before) {
    for (const Transfer& transfer : workload.before->transfers) {
      ranges.push_back({transfer.from, workload.before->patterns[transfer.pattern].columns});
    }
  } else {
    for (const Product& product : workload.products) {
      ranges.push_back({product.from, workload.matrices[product.matrix].columns});
    }
  }
  sort_and_drop_repeats(ranges);
  std::vector<Matrix> vectors;
  vectors.reserve(ranges.size());
  for (const Range& range : ranges) {
    vectors.push_back({static_cast<std::int32_t>(range.size), 1, range.size, range.start});
  }
  return patches_of(std::move(vectors), key);
}

}  // namespace cometune::kernels
