#include <algorithm>

#include "cometune/kernels/gemv/patches.hpp"
#include "cometune/kernels/gemv/shape.hpp"

namespace cometune::kernels {
namespace {

/// How many numbers the patches cover, counting once what two of them share.
double count_numbers(std::vector<Patch> patches) {
  std::ranges::sort(patches, {}, &Patch::offset);
  double numbers = 0;
  double span = 0;
  std::int64_t covered = 0;
  for (const Patch& patch : patches) {
    const std::int64_t end =
        patch.offset + (patch.columns - 1) * patch.leading_dimension + patch.rows;
    numbers += static_cast<double>(patch.rows) * patch.columns;
    span += std::max<std::int64_t>(0, end - std::max(covered, patch.offset));
    covered = std::max(covered, end);
  }
  return std::min(numbers, span);
}

}  // namespace

Demand demand_of(const Workload& workload, Precision precision) {
  const double width = bytes_per_number(precision);
  Demand demand{.flops = count_flops(workload)};
  std::vector<bool> seen(workload.matrices.size());
  std::vector<Patch> used;
  for (const Product& product : workload.products) {
    const Matrix& matrix = workload.matrices[product.matrix];
    const double rows = matrix.rows;
    demand.effective_bytes += width * (rows * matrix.columns + rows + matrix.columns);
    if (!seen[product.matrix] && rows * matrix.columns > 0) {
      seen[product.matrix] = true;
      used.push_back({matrix.offset, matrix.leading_dimension, matrix.rows, matrix.columns});
    }
  }
  demand.matrix_bytes = width * count_numbers(std::move(used));
  demand.read_bytes = demand.matrix_bytes + width * count_numbers(input_patches(workload, 0));
  demand.least_bytes = demand.read_bytes + width * workload.y_size;
  return demand;
}

}  // namespace cometune::kernels
