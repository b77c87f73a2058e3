// The staged sparse-map kernel. Global memory is read and written in order; only shared memory
// sees the pattern's scattered reads.
//
//   input range ──copy──▶ shared memory ──┬─ warp 0 ─▶ rows   0 … 127 of transfer 0
//                                         ├─ warp 1 ─▶ rows 128 … 255 of transfer 0
//                                         └─   …    ─▶ the range's other transfers
#include "cometune/kernels/cuda/check.hpp"
#include "cometune/kernels/cuda/staged_map.hpp"

namespace cometune::kernels::cuda {
namespace {

constexpr int warp_size = 32;
constexpr int most_threads = 512;
constexpr int rows_per_lane = StagedMap::rows_per_part / warp_size;
constexpr int loads_in_flight = 8;

template <typename Real>
__global__ void __launch_bounds__(most_threads, 2)
    apply_staged_map(StagedMap::Tables tables, const Real* __restrict__ input,
                     Real* __restrict__ output, Real alpha, Real beta) {
  extern __shared__ double shared_memory[];
  Real* staged = reinterpret_cast<Real*>(shared_memory);
  const auto* weights = static_cast<const Real*>(tables.weights);
  const StagedMap::Task task = tables.tasks[blockIdx.x];
  const int threads = blockDim.x;

  for (int first = threadIdx.x; first <= task.columns; first += loads_in_flight * threads) {
    Real loaded[loads_in_flight];
#pragma unroll
    for (int index = 0; index < loads_in_flight; ++index) {
      const int column = first + index * threads;
      loaded[index] = column < task.columns ? input[task.from + column] : 0;
    }
#pragma unroll
    for (int index = 0; index < loads_in_flight; ++index) {
      if (first + index * threads <= task.columns) {
        staged[first + index * threads] = loaded[index];
      }
    }
  }
  __syncthreads();

  const int lane = threadIdx.x % warp_size;
  for (int place = threadIdx.x / warp_size; place < task.parts; place += threads / warp_size) {
    const StagedMap::Part part = tables.parts[task.parts_at + place];
    Real sums[rows_per_lane] = {};
#pragma unroll 1
    for (int column = 0; column < part.quads_per_row; ++column) {
#pragma unroll
      for (int index = 0; index < rows_per_lane; ++index) {
        const std::int64_t row = min(lane + index * warp_size, part.rows - 1);
        const StagedMap::Quad quad =
            tables.quads[part.quads_at + row * part.quads_per_row + column];
#pragma unroll
        for (int entry = 0; entry < 4; ++entry) {
          sums[index] += __ldg(weights + quad.weights[entry]) * staged[quad.columns[entry]];
        }
      }
    }
#pragma unroll
    for (int index = 0; index < rows_per_lane; ++index) {
      if (lane + index * warp_size < part.rows) {
        Real& result = output[part.to + lane + index * warp_size];
        result = beta == 0 ? alpha * sums[index] : alpha * sums[index] + beta * result;
      }
    }
  }
}

template <typename Real>
void launch(const StagedMap::Tables& tables, std::size_t tasks, int columns,
            const Operands& operands, cudaStream_t stream) {
  constexpr int bytes_without_asking = 48 << 10;
  const int bytes = (columns + 1) * static_cast<int>(sizeof(Real));
  if (bytes > bytes_without_asking) {
    check(cudaFuncSetAttribute(apply_staged_map<Real>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               bytes),
          "reserving shared memory");
  }
  const int threads = columns > 1024 ? most_threads : most_threads / 2;
  apply_staged_map<Real><<<tasks, threads, bytes, stream>>>(
      tables, static_cast<const Real*>(operands.input), static_cast<Real*>(operands.output),
      static_cast<Real>(operands.alpha), static_cast<Real>(operands.beta));
  check_launch("the staged sparse-map kernel");
}

}  // namespace

void StagedMap::apply(const Operands& operands, cudaStream_t stream) const {
  if (precision_ == Precision::float64) {
    launch<double>(tables_, task_count_, most_columns_, operands, stream);
  } else {
    launch<float>(tables_, task_count_, most_columns_, operands, stream);
  }
}

}  // namespace cometune::kernels::cuda
