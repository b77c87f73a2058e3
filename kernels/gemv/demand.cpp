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

Demand regular_demand(const Request& request) {
  const auto matrix_width = static_cast<double>(request.matrix_number_bytes());
  const auto vector_width = static_cast<double>(request.vector_number_bytes());
  const Workload& workload = request.given();
  const double vector_bytes = vector_width * (workload.x_size + workload.y_size);
  Demand demand{.flops = request.work().flops, .effective_bytes = vector_bytes};
  for (const Batch& batch : request.batches()) {
    const double bytes = matrix_width * batch.rows * batch.columns * batch.count;
    demand.matrix_bytes += bytes;
    demand.effective_bytes += bytes * batch.vectors;
  }
  demand.read_bytes = demand.matrix_bytes + vector_width * workload.x_size;
  demand.least_bytes = demand.matrix_bytes + vector_bytes;
  return demand;
}

}  // namespace

Demand demand_of(const Request& request) {
  if (!request.batches().empty()) {
    return regular_demand(request);
  }
  const Workload& workload = request.given();
  const double width = bytes_per_number(request.precision());
  Demand demand{.flops = request.work().flops};
  std::vector<bool> seen(workload.matrices.size());
  std::vector<Patch> used;
  for (const Product& product : workload.products) {
    const Matrix& matrix = request.workload().matrices[product.matrix];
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
