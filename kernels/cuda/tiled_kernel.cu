// The register-tiled kernel: a GEMM that reads the matrices in place, gathers its vectors and
// scatters its results. Two stages of shared memory alternate, with one barrier a step.
//
//                           vectors →
//                          ┌────────┐
//                   depth  │ inputs │
//          depth           └────────┘
//          ┌────────┐      ┌────────┐
//   rows   │        │      │ warp 0 │     A warp's threads are 4 down by 8 across. A thread's
//    ↓     │ matrix │      │ warp 1 │     sums are 16-byte packs that interleave with its
//          │        │      │ warp 2 │     neighbours', so reads of shared memory are free of
//          │        │      │ warp 3 │     bank conflicts.
//          └────────┘      └────────┘
#include <utility>

#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/tiled_kernel.hpp"
#include "cometune/kernels/cuda/tiled_loader.cuh"

namespace cometune::kernels::cuda {
namespace {

/// A longer running sum in FP32 would drop enough small terms to bias the result.
constexpr int longest_sum = 512;

/// One thread's part of the tile.
template <typename Shape>
struct Sums {
  using Real = typename Shape::Real;
  static constexpr int pack = Shape::pack;
  static constexpr int row_packs = Shape::thread_rows / pack;
  static constexpr int vector_packs = Shape::thread_vectors / pack;
  static constexpr int warps_down = Shape::rows / (4 * Shape::thread_rows);

  /// The thread's operands for one column.
  struct Column {
    Pack<Real> matrix[row_packs];
    Pack<Real> inputs[vector_packs];
  };

  // Lanes that differ in bit 0 share rows, and in bit 1 vectors: shared memory then serves a
  // warp's 16-byte reads in two cycles instead of four.
  __device__ static unsigned row_pack(int index) {
    return (threadIdx.x / 32 % warps_down * row_packs + index) * 4 + threadIdx.x / 2 % 4;
  }
  __device__ static unsigned vector_pack(int index) {
    return (threadIdx.x / 32 / warps_down * vector_packs + index) * 8 + threadIdx.x % 32 / 8 * 2 +
           threadIdx.x % 2;
  }

  // Even and odd registers are two banks. Neighbouring rows swap places, so that a multiply-add
  // finds its sum and its matrix entry in different ones.
  __device__ static constexpr int slot(int row) { return row ^ 1; }

  __device__ static Column read(const Stage<Shape>& stage, int column) {
    Column operands;
#pragma unroll
    for (int index = 0; index < row_packs; ++index) {
      operands.matrix[index] = stage.matrix[column][row_pack(0) + 4 * index];
    }
#pragma unroll
    for (int index = 0; index < vector_packs; ++index) {
      operands.inputs[index] = stage.inputs[column][vector_pack(0) + 8 * index];
    }
    return operands;
  }

  __device__ void add(const Column& column) {
#pragma unroll
    for (int vector = 0; vector < Shape::thread_vectors; ++vector) {
#pragma unroll
      for (int turn = 0; turn < Shape::thread_rows; ++turn) {
        // Down one vector and up the next: every multiply-add reuses an operand of the last.
        const int row = vector % 2 == 0 ? turn : Shape::thread_rows - 1 - turn;
        Real& sum = at[vector][slot(row)];
        sum = fma(column.matrix[row / pack].at[row % pack],
                  column.inputs[vector / pack].at[vector % pack], sum);
      }
    }
  }

  __device__ void add(const Sums& other) {
#pragma unroll
    for (int vector = 0; vector < Shape::thread_vectors; ++vector) {
#pragma unroll
      for (int row = 0; row < Shape::thread_rows; ++row) {
        at[vector][row] += other.at[vector][row];
      }
    }
  }

  __device__ void write(const Arguments<Real>& arguments, const TiledTask& task) const {
    const GroupRecord& group = arguments.table.groups[task.group];
#pragma unroll
    for (int index = 0; index < row_packs; ++index) {
      const RowPlace place = place_of<pack>(row_pack(index) * pack, task, group, arguments.table);
#pragma unroll
      for (int vector = 0; vector < Shape::thread_vectors; ++vector) {
        const std::int64_t instance =
            task.first_instance + vector_pack(vector / pack) * pack + vector % pack;
        Pack<Real> sums;
#pragma unroll
        for (int row = 0; row < pack; ++row) {
          sums.at[row] = at[vector][slot(index * pack + row)];
        }
        if (place.count > 0 && instance < group.instances) {
          Destination<Real>(arguments, group, instance, place.segment)
              .write(place.row, sums, place.count);
        }
      }
    }
  }

  alignas(16) Real at[Shape::thread_vectors][Shape::thread_rows];
};

template <typename Shape>
__global__ void __launch_bounds__(Shape::threads, Shape::blocks_per_unit)
    multiply_tile(const __grid_constant__ Arguments<typename Shape::Real> arguments,
                  const TiledTask* tasks, bool transposed) {
  using Real = typename Shape::Real;
  __shared__ Stage<Shape> stages[2];
  __shared__ typename TileLoader<Shape>::Route routes[Shape::threads];

  const TiledTask& task = tasks[blockIdx.x];
  auto& route = routes[threadIdx.x];
  TileLoader<Shape> loader(arguments, task, route);
  const int steps = task.steps;
  loader.fetch(arguments, transposed, route);
  loader.store(stages[0]);
  __syncthreads();

  Sums<Shape> sums{};
  // The sums of earlier spans are touched too rarely to deserve registers. An index that the
  // compiler cannot know to be 0 keeps them in local memory.
  Sums<Shape> local[2];
  Sums<Shape>& earlier = local[task.group < 0 ? 1 : 0];
  constexpr int span = std::is_same_v<Real, float> ? longest_sum / Shape::depth : 1 << 30;
  // Each column is read from shared memory while the one before it is multiplied.
  auto column = Sums<Shape>::read(stages[0], 0);
  for (int step = 0;;) {
    const int end = min(steps, step + span);
#pragma unroll 1
    for (; step < end; ++step) {
      loader.fetch(arguments, transposed, route);
      const Stage<Shape>& now = stages[step & 1];
      Stage<Shape>& next = stages[~step & 1];

#pragma unroll
      for (int index = 1; index < Shape::depth; ++index) {
        const auto following = Sums<Shape>::read(now, index);
        sums.add(column);
        column = following;
      }
      loader.store(next);
      __syncthreads();
      const auto following = Sums<Shape>::read(next, 0);
      sums.add(column);
      column = following;
    }
    if constexpr (std::is_same_v<Real, double>) {
      break;
    }
    if (step > span) {
      sums.add(earlier);
    }
    if (step == steps) {
      break;
    }
    earlier = sums;
    sums = {};
  }
  sums.write(arguments, task);
}

template <typename Real, std::size_t... indices>
void launch_typed(const TiledLaunch& launch, const Arguments<Real>& arguments, cudaStream_t stream,
                  std::index_sequence<indices...> /*tilings*/) {
  if (launch.task_count == 0) {
    return;
  }
  const std::array kernels{multiply_tile<Shape<Real, indices>>...};
  const std::array threads{Shape<Real, indices>::threads...};
  const auto kernel = kernels.at(launch.tiling);
  kernel<<<launch.task_count, threads.at(launch.tiling), 0, stream>>>(
      arguments, launch.tasks, launch.direction == Direction::transposed);
  check_launch("the tiled kernel");
}

}  // namespace

void launch_tiled(const TiledLaunch& launch, const void* matrices, const Operands& operands,
                  cudaStream_t stream) {
  if (launch.precision == Precision::float64) {
    launch_typed<double>(launch, {launch.table, matrices, operands}, stream,
                         std::make_index_sequence<double_tilings.size()>());
  } else {
    launch_typed<float>(launch, {launch.table, matrices, operands}, stream,
                        std::make_index_sequence<float_tilings.size()>());
  }
}

}  // namespace cometune::kernels::cuda
