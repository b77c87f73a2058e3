#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <vector>

namespace cometune::kernels {

/// A small constant sparse matrix, in compressed rows.
struct Pattern {
  std::int32_t rows = 0;
  std::int32_t columns = 0;
  std::vector<std::int32_t> row_starts;  ///< rows + 1 positions in the two lists below
  std::vector<std::int32_t> column_indices;
  std::vector<double> weights;

  static auto fields(auto& self) {
    auto& [rows, columns, starts, indices, weights] = self;
    return std::tie(rows, columns, starts, indices, weights);
  }

  bool operator==(const Pattern&) const = default;
};

/// output[to ...] += patterns[pattern] · input[from ...]
struct Transfer {
  std::int32_t pattern = 0;
  std::int64_t from = 0;
  std::int64_t to = 0;

  bool operator==(const Transfer&) const = default;
};

/// A constant linear map between two long vectors: signs, turns, symmetry transforms. Many
/// transfers share few patterns, so a map takes far less room than the vectors it moves.
///
/// Output that no transfer reaches is zero. The output ranges of two transfers are the same or
/// disjoint; their input ranges may overlap in any way.
struct SparseMap {
  std::int64_t input_size = 0;
  std::int64_t output_size = 0;
  std::vector<Pattern> patterns;
  std::vector<Transfer> transfers;

  static auto fields(auto& self) {
    auto& [inputs, outputs, patterns, transfers] = self;
    return std::tie(inputs, outputs, patterns, transfers);
  }

  bool operator==(const SparseMap&) const = default;
};

Pattern diagonal_pattern(const std::vector<double>& weights);

/// Gives a map one identity pattern for each size that is asked for.
class Identities {
 public:
  explicit Identities(SparseMap& map) : map_(map) {}

  /// Its index among the map's patterns.
  std::int32_t of_size(std::int32_t size);

 private:
  SparseMap& map_;
  std::map<std::int32_t, std::int32_t> by_size_;
};

/// Whether the pattern is square and holds exactly its diagonal, so that `weights` is that
/// diagonal.
bool is_diagonal(const Pattern& pattern);

Pattern transposed(const Pattern& pattern);

/// The transposed map, with patterns cut where needed to keep output ranges the same or disjoint.
SparseMap transposed(const SparseMap& map);

}  // namespace cometune::kernels
