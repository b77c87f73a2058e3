#include "cometune/solver/comet/basis/pattern_algebra.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace cometune::response {

kernels::Pattern make_pattern(int rows, int columns, std::vector<PatternEntry> entries) {
  constexpr double rounding = 1e-11;
  const auto place = [](const PatternEntry& entry) { return std::pair(entry.row, entry.column); };
  std::ranges::stable_sort(entries, {}, place);

  kernels::Pattern pattern{.rows = rows, .columns = columns};
  pattern.row_starts.resize(rows + 1);
  for (auto entry = entries.begin(); entry != entries.end();) {
    const PatternEntry first = *entry;
    double weight = 0;
    for (; entry != entries.end() && place(*entry) == place(first); ++entry) {
      weight += entry->weight;
    }
    if (std::fabs(weight) > rounding) {
      ++pattern.row_starts[first.row + 1];
      pattern.column_indices.push_back(first.column);
      pattern.weights.push_back(weight);
    }
  }
  std::partial_sum(pattern.row_starts.begin(), pattern.row_starts.end(),
                   pattern.row_starts.begin());
  return pattern;
}

kernels::Pattern multiply(const kernels::Pattern& left, const kernels::Pattern& right) {
  std::vector<PatternEntry> entries;
  for (int row = 0; row < left.rows; ++row) {
    for_each_in_row(left, row, [&](int middle, double first) {
      for_each_in_row(right, middle, [&](int column, double second) {
        entries.push_back({row, column, first * second});
      });
    });
  }
  return make_pattern(left.rows, right.columns, std::move(entries));
}

void multiply(const kernels::Pattern& pattern, const double* input, double* output) {
  for (int row = 0; row < pattern.rows; ++row) {
    double sum = 0;
    for_each_in_row(pattern, row,
                    [&](int column, double weight) { sum += weight * input[column]; });
    output[row] = sum;
  }
}

}  // namespace cometune::response
