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

/// What the digest takes from the products.
struct Census {
  std::map<std::array<std::int64_t, 3>, std::int64_t> kinds;  ///< by rows, columns and uses
  std::int64_t products = 0;
  std::int64_t inputs = 0;  ///< distinct ones
  std::int64_t outputs = 0;
  std::int64_t vector_alignment = most_alignment;
  std::int64_t matrix_alignment = most_alignment;
};

void align(std::int64_t& alignment, std::int64_t first, std::int64_t second) {
  alignment = std::gcd(alignment, std::gcd(first, second));
}

Census census_of(const Workload& workload) {
  Census census{.products = std::ssize(workload.products)};
  std::vector<std::int64_t> uses(workload.matrices.size());
  std::vector<std::int64_t> inputs;
  std::vector<std::int64_t> outputs;
  for (const Product& product : workload.products) {
    ++uses[product.matrix];
    inputs.push_back(product.from);
    outputs.push_back(product.to);
    align(census.vector_alignment, product.from, product.to);
  }
  census.inputs = count_distinct(std::move(inputs));
  census.outputs = count_distinct(std::move(outputs));
  for (std::size_t index = 0; index < uses.size(); ++index) {
    const Matrix& matrix = workload.matrices[index];
    if (uses[index] > 0) {
      ++census.kinds[{matrix.rows, matrix.columns, uses[index]}];
      align(census.matrix_alignment, matrix.offset, matrix.leading_dimension);
    }
  }
  return census;
}

Census census_of(const std::vector<Batch>& batches) {
  Census census;
  Product first;
  for (const Batch& batch : batches) {
    census.kinds[{batch.rows, batch.columns, batch.vectors}] += batch.count;
    census.products += batch.products();
    align(census.matrix_alignment, batch.offset, batch.leading_dimension);
    align(census.matrix_alignment, batch.count > 1 ? batch.step : 0, 0);
    align(census.vector_alignment, first.from, first.to);
    if (batch.products() > 1) {
      align(census.vector_alignment, batch.columns, batch.rows);
    }
    first.from += batch.products() * batch.columns;
    first.to += batch.products() * batch.rows;
  }
  census.inputs = census.products;
  census.outputs = census.products;
  return census;
}

}  // namespace

Shape shape_of(const Request& request) {
  const Workload& workload = request.workload();
  const Census census =
      request.batches().empty() ? census_of(workload) : census_of(request.batches());
  Digest digest;
  // Weighted by a rough cost: a matrix used fewer than 16 times costs what it costs to read.
  double cost = std::numeric_limits<double>::min();
  std::array<double, 3> weighted_logs{};
  for (const auto& [kind, count] : census.kinds) {
    digest.add(kind[0]).add(kind[1]).add(kind[2]).add(count);
    const double weight = 1.0 * count * kind[0] * kind[1] * std::max<std::int64_t>(kind[2], 16);
    cost += weight;
    for (std::size_t axis = 0; axis < kind.size(); ++axis) {
      weighted_logs[axis] += weight * std::log2(std::max<double>(kind[axis], 1));
    }
  }
  digest.add(census.inputs).add(census.outputs);
  digest.add(census.vector_alignment).add(census.matrix_alignment);
  digest.add(workload.applications_per_update);
  const double before_weights = add_map(workload.before, digest);
  const double after_weights = add_map(workload.after, digest);

  const double lengths = 1.0 + workload.x_size + workload.y_size;
  // The factors say how much a doubling of each figure matters to the choice of a kernel.
  Shape shape{
      .features = {{"rows", weighted_logs[0] / cost},
                   {"columns", weighted_logs[1] / cost},
                   {"uses", weighted_logs[2] / cost},
                   {"flops", 0.25 * std::log2(1 + request.work().flops)},
                   {"sums", 0.5 * std::log2((1.0 + census.products) / (1.0 + census.outputs))},
                   {"maps", 0.5 * std::log2(1 + (before_weights + after_weights) / lengths)}}};
  // Shapes whose features differ in kind are never neighbours.
  for (const std::string& trait : request.work().traits) {
    digest.add(trait);
    shape.features[trait] = 0;
  }
  shape.digest = digest.hex();
  return shape;
}

}  // namespace cometune::kernels
