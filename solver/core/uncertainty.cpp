#include "cometune/solver/core/uncertainty.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cometune/solver/response/pattern_algebra.hpp"

namespace cometune::core {
namespace {

std::vector<double> mapped(const kernels::SparseMap& map, const std::vector<double>& input) {
  std::vector<double> output(map.output_size);
  for (const kernels::Transfer& transfer : map.transfers) {
    const kernels::Pattern& pattern = map.patterns[transfer.pattern];
    for (int row = 0; row < pattern.rows; ++row) {
      response::for_each_in_row(pattern, row, [&](int column, double weight) {
        output[transfer.to + row] += weight * input[transfer.from + column];
      });
    }
  }
  return output;
}

/// d(J† · M R J) / d(each entry of the matrices)
std::vector<double> sensitivities(const kernels::Workload& workload,
                                  const std::vector<double>& forward,
                                  const std::vector<double>& adjoint) {
  const std::vector<double> incoming = mapped(*workload.before, forward);
  const std::vector<double> worth = mapped(kernels::transposed(*workload.after), adjoint);
  std::vector<double> result(workload.matrices_size);
  for (const kernels::Product& product : workload.products) {
    const kernels::Matrix& matrix = workload.matrices[product.matrix];
    for (int column = 0; column < matrix.columns; ++column) {
      double* entries = &result[matrix.offset + column * matrix.leading_dimension];
      for (int row = 0; row < matrix.rows; ++row) {
        entries[row] += worth[product.to + row] * incoming[product.from + column];
      }
    }
  }
  return result;
}

/// Σ over nodes of weight · (sensitivities · the node's matrices)
template <class Number>
double effect(std::span<const double> sensitivity, const std::vector<double>& weights,
              const Number* nodes) {
  double sum = 0;
  for (const double weight : weights) {
    sum += weight * std::inner_product(sensitivity.begin(), sensitivity.end(), nodes, 0.0);
    nodes += sensitivity.size();
  }
  return sum;
}

}  // namespace

double statistical_sigma(const kernels::Workload& workload, const std::vector<Table>& tables,
                         const response::Library& library, const std::vector<double>& forward,
                         const std::vector<double>& adjoint, double k) {
  const std::vector<double> all = sensitivities(workload, forward, adjoint);
  double slope = 0;
  double variance = 0;
  std::size_t offset = 0;
  for (std::size_t type = 0; type < tables.size(); ++type) {
    const Table& table = tables[type];
    const auto sensitivity =
        std::span(all).subspan(offset, table.values.size() / table.grid.size());
    offset += sensitivity.size();
    slope += effect(sensitivity, table.grid.slope_weights(k), table.values.data());
    for (int batch = 0; batch < response::batch_count; ++batch) {
      const double deviation = effect(sensitivity, table.grid.weights(k),
                                      &library[type].batch_deviations[batch * table.values.size()]);
      variance += deviation * deviation / (response::batch_count * (response::batch_count - 1));
    }
  }
  return std::sqrt(variance) / std::fabs(slope);
}

double interpolation_sigma(const response::Library& library, double k) {
  double largest = 0;
  for (const response::Response& response : library) {
    largest = std::max(largest, response.grid.interpolation_error(k));
  }
  return k * largest;
}

}  // namespace cometune::core
