// The streaming kernel reads each matrix in place, once for up to eight vectors.
//
// Forward, a block's threads are `lanes` down by `slices` across. A thread holds 16 bytes of rows
// and takes every slices-th column, with the vectors in shared memory. The slices' sums meet in
// shared memory at the end and are added in a fixed order.
//
//             columns →
//            ┌───┬───┬───┬───┬───┬───┬───┬───┬──
//   lane 0   │ s │ s │ s │ s │ s │ s │ s │ s │
//   lane 1   │ 0 │ 1 │ 2 │ 3 │ 0 │ 1 │ 2 │ 3 │ …     all column segments in turn
//     …      └───┴───┴───┴───┴───┴───┴───┴───┴──
//
// Transposed, rows are contiguous: a warp runs along four of them and adds its lanes by shuffles.
#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/pack.cuh"
#include "cometune/kernels/cuda/streaming_kernel.hpp"

namespace cometune::kernels::cuda {
namespace {

/// One column's entries of all the vectors.
template <typename Real, int vectors>
struct alignas(vectors == 1 ? sizeof(Real) : 16) Entries {
  Real of[vectors];
};

/// Where the task's vectors start in a column segment. Spare ones repeat the last.
template <typename Real, int vectors>
__device__ void find_inputs(const Arguments<Real>& arguments, const GroupRecord& group,
                            const StreamingTask& task, int segment,
                            const Real* (&inputs)[vectors]) {
#pragma unroll
  for (int vector = 0; vector < vectors; ++vector) {
    const std::int64_t instance = task.first_instance + min(vector, task.vectors - 1);
    const std::int64_t place = group.from_at + instance * group.column_segments + segment;
    inputs[vector] = arguments.input + __ldg(arguments.table.from + place);
  }
}

/// Adds `count` of the thread's columns, `step` apart in the matrix and `slices` apart in
/// `entries`. A batch of loads is in flight before the first is used.
template <typename Real, int vectors, typename Load>
__device__ void add_columns(Pack<Real> (&sums)[vectors], const Real* column, std::int64_t step,
                            const Entries<Real, vectors>* entries, int slices, int count,
                            Load load) {
  constexpr int batch = vectors == most_streaming_vectors ? 4 : 8;
#pragma unroll 1
  for (; count > 0; count -= batch) {
    Pack<Real> loaded[batch];
#pragma unroll
    for (int index = 0; index < batch; ++index) {
      loaded[index] = load(column);
      // Past the end, the last column is read again and not used.
      column += index + 1 < count ? step : 0;
    }
#pragma unroll
    for (int index = 0; index < batch; ++index, entries += slices) {
      const Entries<Real, vectors> x = index < count ? *entries : Entries<Real, vectors>{};
#pragma unroll
      for (int vector = 0; vector < vectors; ++vector) {
#pragma unroll
        for (int row = 0; row < Pack<Real>::size; ++row) {
          sums[vector].at[row] = fma(loaded[index].at[row], x.of[vector], sums[vector].at[row]);
        }
      }
    }
  }
}

template <typename Real, int vectors>
__global__ void __launch_bounds__(most_streaming_threads, 3)
    stream_forward(const __grid_constant__ Arguments<Real> arguments, const StreamingTask* tasks) {
  constexpr int pack = Pack<Real>::size;
  const int threads = blockDim.x;
  const int chunk = threads * pack;
  // First a chunk of the vectors' entries, and at the end the sums, as [vector][thread].
  extern __shared__ float4 shared_memory[];
  auto* shared_entries = reinterpret_cast<Entries<Real, vectors>*>(shared_memory);
  auto* shared_sums = reinterpret_cast<Pack<Real>*>(shared_memory);

  const StreamingTask task = tasks[blockIdx.x];
  const GroupRecord& group = arguments.table.groups[task.group];
  const int lanes = (task.rows + pack - 1) / pack;
  const int slices = threads / lanes;
  const int lane = threadIdx.x % lanes;
  const int slice = threadIdx.x / lanes;
  const int rows_left = task.rows - lane * pack;

  Pack<Real> sums[vectors] = {};
  int next_column = slice;  // carried across segments, so that short ones are shared evenly
  for (int segment = 0; segment < group.column_segments; ++segment) {
    const Block block =
        arguments.table.blocks[group.blocks_at +
                               std::int64_t{task.row_segment} * group.column_segments + segment];
    const int size = arguments.table.sizes[group.column_sizes_at + segment];
    for (int left = block.offset == none ? 0 : size; left > 0; left -= chunk) {
      const int start = size - left;
      const int columns = min(left, chunk);
      const Real* inputs[vectors];
      find_inputs(arguments, group, task, segment, inputs);
      __syncthreads();
#pragma unroll 1
      for (int column = threadIdx.x; column < columns; column += threads) {
        Entries<Real, vectors> x;
#pragma unroll
        for (int vector = 0; vector < vectors; ++vector) {
          x.of[vector] = __ldg(inputs[vector] + start + column);
        }
        shared_entries[column] = x;
      }
      __syncthreads();

      const int count = slice < slices ? (columns - next_column + slices - 1) / slices : 0;
      const Real* corner = arguments.matrices + block.offset + task.first_row;
      const Real* column = corner + lane * pack + (start + next_column) * block.column_stride;
      const std::int64_t step = slices * block.column_stride;
      const Entries<Real, vectors>* entries = shared_entries + next_column;
      if (is_pack_aligned(corner) && block.column_stride % pack == 0 && task.rows % pack == 0) {
        add_columns(sums, column, step, entries, slices, count,
                    [](const Real* from) { return load_pack(from); });
      } else {
        add_columns(sums, column, step, entries, slices, count, [=](const Real* from) {
          Pack<Real> rows;
#pragma unroll
          for (int row = 0; row < pack; ++row) {
            rows.at[row] = row == 0 || row < rows_left ? __ldg(from + row) : 0;
          }
          return rows;
        });
      }
      next_column += count * slices - columns;
    }
  }

  __syncthreads();
  if (slice < slices) {
#pragma unroll
    for (int vector = 0; vector < vectors; ++vector) {
      shared_sums[vector * threads + threadIdx.x] = sums[vector];
    }
  }
  __syncthreads();
  for (int index = threadIdx.x; index < task.vectors * task.rows; index += threads) {
    const int vector = index / task.rows;
    const int row = index % task.rows;
    const Destination<Real> to(arguments, group, task.first_instance + vector, task.row_segment);
    Real sum = 0;
    for (int part = 0; part < slices; ++part) {
      sum += shared_sums[vector * threads + part * lanes + row / pack].at[row % pack];
    }
    to.write(task.first_row + row, sum);
  }
}

template <typename Real, int vectors>
__global__ void __launch_bounds__(most_streaming_threads)
    stream_transposed(const __grid_constant__ Arguments<Real> arguments,
                      const StreamingTask* tasks) {
  constexpr int warp_size = streaming_warp;
  constexpr int rows = transposed_rows_per_warp;
  const StreamingTask task = tasks[blockIdx.x];
  const GroupRecord& group = arguments.table.groups[task.group];
  const int lane = threadIdx.x % warp_size;
  const int first_row = threadIdx.x / warp_size * rows;
  if (first_row >= task.rows) {
    return;
  }

  Real sums[vectors][rows] = {};
  for (int segment = 0; segment < group.column_segments; ++segment) {
    const Block block =
        arguments.table.blocks[group.blocks_at +
                               std::int64_t{task.row_segment} * group.column_segments + segment];
    const int columns =
        block.offset == none ? 0 : arguments.table.sizes[group.column_sizes_at + segment];
    const Real* inputs[vectors];
    find_inputs(arguments, group, task, segment, inputs);
    const Real* starts[rows];
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      const int within = task.first_row + min(first_row + row, task.rows - 1);
      starts[row] = arguments.matrices + block.offset + within * block.row_stride;
    }
#pragma unroll(vectors == 1 ? 4 : 2)
    for (std::int64_t column = lane; column < columns; column += warp_size) {
#pragma unroll
      for (int vector = 0; vector < vectors; ++vector) {
#pragma unroll
        for (int row = 0; row < rows; ++row) {
          sums[vector][row] += __ldg(starts[row] + column) * __ldg(inputs[vector] + column);
        }
      }
    }
  }

  // Lane (vector, row) keeps that sum and writes it.
  Real kept = 0;
#pragma unroll
  for (int index = 0; index < vectors * rows; ++index) {
    Real sum = sums[index / rows][index % rows];
#pragma unroll
    for (int distance = warp_size / 2; distance > 0; distance /= 2) {
      sum += __shfl_xor_sync(~0U, sum, distance);
    }
    kept = lane == index ? sum : kept;
  }
  const int row = first_row + lane % rows;
  if (lane / rows < task.vectors && row < task.rows) {
    Destination<Real>(arguments, group, task.first_instance + lane / rows, task.row_segment)
        .write(task.first_row + row, kept);
  }
}

template <typename Real, int vectors>
auto kernel_for(Direction direction) {
  return direction == Direction::forward ? stream_forward<Real, vectors>
                                         : stream_transposed<Real, vectors>;
}

template <typename Real>
void launch_typed(const StreamingLaunch& launch, const Arguments<Real>& arguments,
                  cudaStream_t stream) {
  auto kernel = kernel_for<Real, most_streaming_vectors>(launch.direction);
  if (compiled_vectors(launch.vectors) == 1) {
    kernel = kernel_for<Real, 1>(launch.direction);
  } else if (compiled_vectors(launch.vectors) == 4) {
    kernel = kernel_for<Real, 4>(launch.direction);
  }
  const std::size_t shared_bytes =
      launch.direction == Direction::forward
          ? sizeof(Pack<Real>) * launch.threads * compiled_vectors(launch.vectors)
          : 0;
  kernel<<<launch.task_count, launch.threads, shared_bytes, stream>>>(arguments, launch.tasks);
  check_launch("the streaming kernel");
}

}  // namespace

void launch_streaming(const StreamingLaunch& launch, const void* matrices, const Operands& operands,
                      cudaStream_t stream) {
  if (launch.task_count == 0) {
    return;
  }
  if (launch.precision == Precision::float64) {
    launch_typed<double>(launch, {launch.table, matrices, operands}, stream);
  } else {
    launch_typed<float>(launch, {launch.table, matrices, operands}, stream);
  }
}

}  // namespace cometune::kernels::cuda
