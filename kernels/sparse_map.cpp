#include "cometune/kernels/sparse_map.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

namespace cometune::kernels {
namespace {

Pattern rows_of(const Pattern& pattern, std::int64_t first, std::int64_t last) {
  const std::int32_t begin = pattern.row_starts[first];
  const std::int32_t end = pattern.row_starts[last];
  Pattern part{static_cast<std::int32_t>(last - first), pattern.columns};
  for (std::int64_t row = first; row <= last; ++row) {
    part.row_starts.push_back(pattern.row_starts[row] - begin);
  }
  part.column_indices.assign(pattern.column_indices.begin() + begin,
                             pattern.column_indices.begin() + end);
  part.weights.assign(pattern.weights.begin() + begin, pattern.weights.begin() + end);
  return part;
}

}  // namespace

Pattern diagonal_pattern(const std::vector<double>& weights) {
  const auto size = static_cast<std::int32_t>(weights.size());
  Pattern pattern{size, size, std::vector<std::int32_t>(weights.size() + 1),
                  std::vector<std::int32_t>(weights.size()), weights};
  std::iota(pattern.row_starts.begin(), pattern.row_starts.end(), 0);
  std::iota(pattern.column_indices.begin(), pattern.column_indices.end(), 0);
  return pattern;
}

std::int32_t Identities::of_size(std::int32_t size) {
  const auto [identity, is_new] = by_size_.try_emplace(size, map_.patterns.size());
  if (is_new) {
    map_.patterns.push_back(diagonal_pattern(std::vector(size, 1.0)));
  }
  return identity->second;
}

bool is_diagonal(const Pattern& pattern) {
  if (pattern.rows != pattern.columns || pattern.weights.size() != pattern.rows) {
    return false;
  }
  for (std::int32_t row = 0; row < pattern.rows; ++row) {
    if (pattern.row_starts[row] != row || pattern.column_indices[row] != row) {
      return false;
    }
  }
  return true;
}

Pattern transposed(const Pattern& pattern) {
  Pattern result{pattern.columns, pattern.rows};
  result.row_starts.assign(std::size_t{1} + pattern.columns, 0);
  result.column_indices.resize(pattern.weights.size());
  result.weights.resize(pattern.weights.size());
  for (const std::int32_t column : pattern.column_indices) {
    ++result.row_starts[column + 1];
  }
  std::partial_sum(result.row_starts.begin(), result.row_starts.end(), result.row_starts.begin());
  std::vector<std::int32_t> next = result.row_starts;
  for (std::int32_t row = 0; row < pattern.rows; ++row) {
    for (auto entry = pattern.row_starts[row]; entry < pattern.row_starts[row + 1]; ++entry) {
      const std::int32_t place = next[pattern.column_indices[entry]]++;
      result.column_indices[place] = row;
      result.weights[place] = pattern.weights[entry];
    }
  }
  return result;
}

SparseMap transposed(const SparseMap& map) {
  std::vector<Pattern> turned;
  turned.reserve(map.patterns.size());
  for (const Pattern& pattern : map.patterns) {
    turned.push_back(transposed(pattern));
  }
  std::vector<std::int64_t> cuts;
  for (const Transfer& transfer : map.transfers) {
    cuts.push_back(transfer.from);
    cuts.push_back(transfer.from + turned[transfer.pattern].rows);
  }
  std::sort(cuts.begin(), cuts.end());
  cuts.erase(std::unique(cuts.begin(), cuts.end()), cuts.end());

  SparseMap result{map.output_size, map.input_size};
  std::map<std::array<std::int64_t, 3>, std::int32_t> parts;  // by pattern, first and last row
  for (const Transfer& transfer : map.transfers) {
    const Pattern& pattern = turned[transfer.pattern];
    auto cut = std::lower_bound(cuts.begin(), cuts.end(), transfer.from);
    for (; *cut < transfer.from + pattern.rows; ++cut) {
      const std::int64_t first = cut[0] - transfer.from;
      const std::int64_t last = cut[1] - transfer.from;
      if (pattern.row_starts[first] == pattern.row_starts[last]) {
        continue;
      }
      const auto [part, is_new] =
          parts.try_emplace({transfer.pattern, first, last}, result.patterns.size());
      // A part of a diagonal stays square, so that it can still be fused or vectorised.
      const bool diagonal =
          is_new ? is_diagonal(pattern) : result.patterns[part->second].columns != pattern.columns;
      if (is_new && diagonal) {
        result.patterns.push_back(
            diagonal_pattern({pattern.weights.begin() + first, pattern.weights.begin() + last}));
      } else if (is_new) {
        result.patterns.push_back(rows_of(pattern, first, last));
      }
      result.transfers.push_back({part->second, transfer.to + (diagonal ? first : 0), *cut});
    }
  }
  return result;
}

}  // namespace cometune::kernels
