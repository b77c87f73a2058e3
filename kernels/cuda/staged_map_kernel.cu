// The staged sparse-map kernel. Global memory is read and written in order; only shared memory
// sees the pattern's scattered reads.
//
//   input range ──copy──▶ shared memory ──┬─ warp 0 ─▶ rows   0 … 127 of transfer 0
//                                         ├─ warp 1 ─▶ rows 128 … 255 of transfer 0
//                                         └─   …    ─▶ the range's other transfers
#include <cuda_pipeline.h>

#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/staged_map.hpp"

namespace cometune::kernels::cuda {
namespace {

constexpr int warp_size = 32;
constexpr int rows_per_lane = StagedMap::rows_per_part / warp_size;

// While some blocks wait for their input, others work on theirs.
constexpr int most_threads = 256;
constexpr int blocks_per_unit = 4;

/// Starts the block's copy of an input range, in the widest pieces that its address allows.
template <typename Real>
__device__ void start_staging(const Real* range, int columns, Real* staged) {
  constexpr int wide_bytes = 16;
  constexpr int width = wide_bytes / sizeof(Real);
  const bool is_aligned = reinterpret_cast<std::uintptr_t>(range) % wide_bytes == 0;
  const int wide_columns = is_aligned ? columns / width * width : 0;
  for (int column = width * threadIdx.x; column < wide_columns; column += width * blockDim.x) {
    __pipeline_memcpy_async(staged + column, range + column, wide_bytes);
  }
  for (int column = wide_columns + threadIdx.x; column < columns; column += blockDim.x) {
    __pipeline_memcpy_async(staged + column, range + column, sizeof(Real));
  }
  __pipeline_commit();
}

template <typename Real>
__global__ void __launch_bounds__(most_threads, blocks_per_unit)
    apply_staged_map(StagedMap::Tables tables, int parts_offset, const Real* __restrict__ input,
                     Real* __restrict__ output, Real alpha, Real beta) {
  extern __shared__ __align__(16) std::byte shared_memory[];
  auto* staged = reinterpret_cast<Real*>(shared_memory);
  auto* parts = reinterpret_cast<StagedMap::Part*>(shared_memory + parts_offset);
  const auto* weights = static_cast<const Real*>(tables.weights);
  const StagedMap::Task task = tables.tasks[blockIdx.x];
  const int threads = blockDim.x;

  start_staging(input + task.from, task.columns, staged);
  for (int place = threadIdx.x; place < task.parts; place += threads) {
    parts[place] = tables.parts[task.parts_at + place];
  }
  if (threadIdx.x == 0) {
    staged[task.columns] = 0;
  }
  __pipeline_wait_prior(0);
  __syncthreads();

  const int lane = threadIdx.x % warp_size;
  for (int place = threadIdx.x / warp_size; place < task.parts; place += threads / warp_size) {
    const StagedMap::Part part = parts[place];
    const StagedMap::Quad* quads = tables.quads + part.quads_at;
    Real sums[rows_per_lane] = {};
#pragma unroll 1
    for (int column = 0; column < part.quads_per_row; ++column) {
#pragma unroll
      for (int index = 0; index < rows_per_lane; ++index) {
        const int row = min(lane + index * warp_size, part.rows - 1);
        const StagedMap::Quad quad = quads[row * part.quads_per_row + column];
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
void launch(const StagedMap::Tables& tables, std::size_t tasks, int columns, int parts,
            const Operands& operands, cudaStream_t stream) {
  constexpr int bytes_without_asking = 48 << 10;
  const auto parts_offset = static_cast<int>(StagedMap::parts_offset(columns, sizeof(Real)));
  const int bytes = parts_offset + parts * static_cast<int>(sizeof(StagedMap::Part));
  if (bytes > bytes_without_asking) {
    allow_shared_memory(apply_staged_map<Real>, bytes);
  }
  // Short ranges take little but latency, which more and smaller blocks hide.
  const int threads = columns > 512 ? most_threads : most_threads / 4;
  apply_staged_map<Real><<<tasks, threads, bytes, stream>>>(
      tables, parts_offset, static_cast<const Real*>(operands.input),
      static_cast<Real*>(operands.output), static_cast<Real>(operands.alpha),
      static_cast<Real>(operands.beta));
  check_launch("the staged sparse-map kernel");
}

}  // namespace

void StagedMap::apply(const Operands& operands, cudaStream_t stream) const {
  if (precision_ == Precision::float64) {
    launch<double>(tables_, task_count_, most_columns_, most_parts_, operands, stream);
  } else {
    launch<float>(tables_, task_count_, most_columns_, most_parts_, operands, stream);
  }
}

}  // namespace cometune::kernels::cuda
