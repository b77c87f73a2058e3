// The bundled sparse-map kernel. A thread owns one row of up to eight output ranges that use the
// same patterns, so each entry of a pattern is fetched once for eight independent loads of the
// input.
//
//                range 0   range 1   …   range 7
//   thread 0   │  row r  │  row r  │   │  row r  │
//   thread 1   │  r + 1  │  r + 1  │   │  r + 1  │
#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/bundled_map.hpp"

namespace cometune::kernels::cuda {
namespace {

constexpr int bundle_size = BundledMap::bundle_size;

template <typename Real>
__global__ void __launch_bounds__(BundledMap::threads)
    apply_bundled_map(BundledMap::Tables tables, const Real* __restrict__ input,
                      Real* __restrict__ output, Real alpha, Real beta) {
  const BundledMap::Task task = tables.tasks[blockIdx.x];
  const auto* weights = static_cast<const Real*>(tables.weights);
  const std::int64_t* to = tables.lists + task.list_at;

  for (std::int64_t row = task.first_row + threadIdx.x; row < task.end_row; row += blockDim.x) {
    Real sums[bundle_size] = {};
    const std::int64_t* list = to + task.ranges;
    for (int transfer = 0; transfer < task.transfers; ++transfer, list += 1 + task.ranges) {
      // A short bundle repeats its last range, which keeps branches out of the loop below.
      const Real* from[bundle_size];
#pragma unroll
      for (int range = 0; range < bundle_size; ++range) {
        from[range] = input + list[1 + min(range, task.ranges - 1)];
      }
      const std::int64_t end = tables.row_starts[list[0] + row + 1];
#pragma unroll 1
      for (std::int64_t entry = tables.row_starts[list[0] + row]; entry < end; ++entry) {
        const std::int32_t column = tables.column_indices[entry];
        const Real weight = weights[entry];
#pragma unroll
        for (int range = 0; range < bundle_size; ++range) {
          sums[range] += weight * from[range][column];
        }
      }
    }
#pragma unroll
    for (int range = 0; range < bundle_size; ++range) {
      if (range < task.ranges) {
        Real& result = output[to[range] + row];
        result = beta == 0 ? alpha * sums[range] : alpha * sums[range] + beta * result;
      }
    }
  }
}

template <typename Real>
void launch(const BundledMap::Tables& tables, std::size_t tasks, const Operands& operands,
            cudaStream_t stream) {
  apply_bundled_map<Real><<<tasks, BundledMap::threads, 0, stream>>>(
      tables, static_cast<const Real*>(operands.input), static_cast<Real*>(operands.output),
      static_cast<Real>(operands.alpha), static_cast<Real>(operands.beta));
  check_launch("the bundled sparse-map kernel");
}

}  // namespace

void BundledMap::apply(const Operands& operands, cudaStream_t stream) const {
  if (task_count_ == 0) {
    return;
  }
  if (precision_ == Precision::float64) {
    launch<double>(tables_, task_count_, operands, stream);
  } else {
    launch<float>(tables_, task_count_, operands, stream);
  }
}

}  // namespace cometune::kernels::cuda
