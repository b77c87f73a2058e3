#include "cometune/kernels/gemv/shape.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "cometune/base/digest.hpp"

namespace cometune::kernels {
namespace {

/// No kernel gains from more alignment than this many numbers.
constexpr std::int64_t most_alignment = 8;

std::int64_t count_distinct(std::vector<std::int64_t> values) {
  std::ranges::sort(values);
  return std::ranges::unique(values).begin() - values.begin();
}

/// The multiplications that a map makes.
double add_map(const std::optional<SparseMap>& map, Digest& digest) {
  digest.add(map.has_value());
  double weights = 0;
  if (map) {
    for (const Transfer& transfer : map->transfers) {
      weights += map->patterns[transfer.pattern].weights.size();
    }
    digest.add(map->transfers.size()).add(weights);
  }
  return weights;
}

}  // namespace

Shape shape_of(const Workload& workload) {
  std::vector<std::int64_t> uses(workload.matrices.size());
  std::vector<std::int64_t> inputs;
  std::vector<std::int64_t> outputs;
  std::int64_t vector_alignment = most_alignment;
  for (const Product& product : workload.products) {
    ++uses[product.matrix];
    inputs.push_back(product.from);
    outputs.push_back(product.to);
    vector_alignment = std::gcd(vector_alignment, std::gcd(product.from, product.to));
  }

  std::map<std::array<std::int64_t, 3>, std::int64_t> kinds;
  std::int64_t matrix_alignment = most_alignment;
  for (std::size_t index = 0; index < uses.size(); ++index) {
    const Matrix& matrix = workload.matrices[index];
    if (uses[index] > 0) {
      ++kinds[{matrix.rows, matrix.columns, uses[index]}];
      matrix_alignment =
          std::gcd(matrix_alignment, std::gcd(matrix.offset, matrix.leading_dimension));
    }
  }

  Digest digest;
  // Weighted by a rough cost: a matrix used fewer than 16 times costs what it costs to read.
  double cost = std::numeric_limits<double>::min();
  std::array<double, 3> weighted_logs{};
  for (const auto& [kind, count] : kinds) {
    digest.add(kind[0]).add(kind[1]).add(kind[2]).add(count);
    const double weight = 1.0 * count * kind[0] * kind[1] * std::max<std::int64_t>(kind[2], 16);
    cost += weight;
    for (std::size_t axis = 0; axis < kind.size(); ++axis) {
      weighted_logs[axis] += weight * std::log2(std::max<double>(kind[axis], 1));
    }
  }
  const std::int64_t distinct_outputs = count_distinct(std::move(outputs));
  digest.add(count_distinct(std::move(inputs))).add(distinct_outputs);
  digest.add(vector_alignment).add(matrix_alignment).add(workload.applications_per_update);
  const double before_weights = add_map(workload.before, digest);
  const double after_weights = add_map(workload.after, digest);

  const double lengths = 1.0 + workload.x_size + workload.y_size;
  // The factors say how much a doubling of each figure matters to the choice of a kernel.
  return {digest.hex(),
          {{"rows", weighted_logs[0] / cost},
           {"columns", weighted_logs[1] / cost},
           {"uses", weighted_logs[2] / cost},
           {"flops", 0.25 * std::log2(1 + count_flops(workload))},
           {"sums", 0.5 * std::log2((1.0 + workload.products.size()) / (1.0 + distinct_outputs))},
           {"maps", 0.5 * std::log2(1 + (before_weights + after_weights) / lengths)}}};
}

}  // namespace cometune::kernels
