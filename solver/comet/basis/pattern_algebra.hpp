#pragma once

#include <vector>

#include "cometune/kernels/sparse_map.hpp"

namespace cometune::response {

struct PatternEntry {
  int row = 0;
  int column = 0;
  double weight = 0;
};

/// Adds up entries at one place, and leaves out those that are zero but for rounding.
kernels::Pattern make_pattern(int rows, int columns, std::vector<PatternEntry> entries);

/// Calls use(column, weight) for each entry of a row.
template <class Use>
void for_each_in_row(const kernels::Pattern& pattern, int row, Use&& use) {
  for (int entry = pattern.row_starts[row]; entry < pattern.row_starts[row + 1]; ++entry) {
    use(pattern.column_indices[entry], pattern.weights[entry]);
  }
}

/// left · right
kernels::Pattern multiply(const kernels::Pattern& left, const kernels::Pattern& right);

/// output = pattern · input
void multiply(const kernels::Pattern& pattern, const double* input, double* output);

}  // namespace cometune::response
