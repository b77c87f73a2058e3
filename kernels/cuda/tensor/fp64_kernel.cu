// Grouped GEMM on the FP64 tensor cores, from Ampere on. A block computes one tile, straight from
// the caller's matrices and input. In a tile of 128 rows:
//
//              instances  0-7  8-15  16-23  24-31  ...
//   rows   0- 31   warps   0     1     0      1
//   rows  32- 63           2     3     2      3
//   rows  64- 95           5     4     5      4
//   rows  96-127           7     6     7      6
//
// Fragments alternate between two warps, so that a narrow tile saves time in all of them. Warps w
// and w + 4 share a tensor core, so a tile of up to 64 rows saves time on all four of those.
// As many warps again do nothing but gather the operands into a ring of stages.
//
// The instruction gives a thread rows r and r + 8 and columns c and c + 4. Here these stand for
// rows 2r and 2r + 1 and columns 2c and 2c + 1, which it can read 16 bytes at a time.

#include <iterator>

#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/tensor/barrier_ring.cuh"
#include "cometune/kernels/cuda/tensor/fp64_loader.cuh"
#include "cometune/kernels/cuda/tensor/tile_output.cuh"
#include "cometune/kernels/cuda/tensor/warp_roles.cuh"

namespace cometune::kernels::cuda::tensor {
namespace {

/// sums += rows · instanceᵀ for 16 rows, 8 instances and one slice. `rows` is [column].{row}.
__device__ void multiply(double* sums, const double2 (&rows)[2], double2 instance) {
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
      : "d"(rows[0].x), "d"(rows[0].y), "d"(rows[1].x), "d"(rows[1].y), "d"(instance.x),
        "d"(instance.y));
#else
  const auto quarter = [](double* pair, double a, double b) {
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(pair[0]), "+d"(pair[1])
        : "d"(a), "d"(b));
  };
  quarter(sums, rows[0].x, instance.x);
  quarter(sums + 2, rows[0].y, instance.x);
  quarter(sums, rows[1].x, instance.y);
  quarter(sums + 2, rows[1].y, instance.y);
#endif
}

template <Fp64Shape shape>
struct Ring {
  double stages[shape.stages][shape.stage_numbers()];
  Barrier filled[shape.stages];
  Barrier emptied[shape.stages];
};

template <Fp64Shape shape>
__device__ __forceinline__ void produce(const Fp64Product& product, const Tile& tile,
                                        Ring<shape>& ring) {
  RingPosition position;
  const int segments = GroupView(product.table, tile.group).column_segments();
  for (int segment = 0; segment < segments; ++segment) {
    Fp64Loader<shape> loader(product, GroupView(product.table, tile.group), tile, segment);
    while (!loader.finished()) {
      ring.emptied[position.stage].wait(position.parity ^ 1);
      loader.fill(ring.stages[position.stage]);
      ring.filled[position.stage].arrive_after_copies();
      position.advance(shape.stages);
    }
  }
  commit_copies();
  wait_for_copies<0>();
}

/// The part of a tile that a warp computes: two bands of 16 rows, and every other fragment.
template <Fp64Shape shape>
class WarpTile {
 public:
  __device__ __forceinline__ void sum(Ring<shape>& ring, const Tile& tile, int stages) {
    const int fragments = (divide_up(tile.instances, fragment_instances) + 1 - side()) / 2;
    sum_fragments<most_fragments>(ring, first_row() < tile.rows ? fragments : 0, stages);
  }

  __device__ __forceinline__ void write(const Fp64Product& product, const Tile& tile) const {
    const auto first = [](int fragment) { return first_of(fragment); };
    write_rows<1>(sums_[0], product.table, tile, own_row(0), first, product.destination);
    write_rows<1>(sums_[1], product.table, tile, own_row(1), first, product.destination);
  }

 private:
  static constexpr int most_fragments = shape.vectors / fragment_instances / 2;

  /// What is read of a slice while the one before it is multiplied.
  struct Slice {
    double2 rows[2][2];
    double2 first_instance;
    const double2* instances;
  };

  __device__ static int warp() { return threadIdx.x / 32; }
  __device__ static int side() { return (warp() + warp() / 4) % 2; }
  __device__ static int first_row() { return warp() / 2 * 32; }
  __device__ static int own_row(int band) {
    return first_row() + 16 * band + threadIdx.x % 32 / 4 * 2;
  }
  __device__ static int first_of(int fragment) {
    return (2 * fragment + side()) * fragment_instances;
  }

  __device__ static Slice begin_slice(const double* stage, int first_column) {
    const auto pair = [&](int place) { return reinterpret_cast<const double2*>(stage + place); };
    const int column = first_column + threadIdx.x % 4 * 2;
    Slice slice;
#pragma unroll
    for (int band = 0; band < 2; ++band) {
      slice.rows[band][0] = *pair(column * shape.column_stride() + own_row(band));
      slice.rows[band][1] = *pair((column + 1) * shape.column_stride() + own_row(band));
    }
    slice.instances = pair(vector_place<shape>(first_of(0) + threadIdx.x % 32 / 4, column));
    slice.first_instance = *slice.instances;
    return slice;
  }

  template <int Fragments>
  __device__ void add_slice(const Slice& slice) {
#pragma unroll
    for (int fragment = 0; fragment < Fragments; ++fragment) {
      const double2 instance = fragment == 0
                                   ? slice.first_instance
                                   : slice.instances[fragment * fragment_instances * fp64_columns];
      multiply(sums_[0] + 4 * fragment, slice.rows[0], instance);
      multiply(sums_[1] + 4 * fragment, slice.rows[1], instance);
    }
  }

  /// A skipped instruction takes as long as one that runs, so each count has its own loop.
  template <int Fragments>
  __device__ __forceinline__ void sum_fragments(Ring<shape>& ring, int fragments, int stages) {
    if constexpr (Fragments > 0) {
      if (fragments < Fragments) {
        sum_fragments<Fragments - 1>(ring, fragments, stages);
        return;
      }
    }
    RingPosition position;
    ring.filled[0].wait(0);
    Slice first = begin_slice(ring.stages[0], 0);
#pragma unroll 1
    for (int left = stages; left > 0; --left) {
      const int stage = position.stage;
      position.advance(shape.stages);
      // Asked early, the barrier's answer is there when it is needed.
      const bool ready = ring.filled[position.stage].has_ended(position.parity) || left == 1;
      const Slice second = begin_slice(ring.stages[stage], slice_columns);
      add_slice<Fragments>(first);
      if (!ready) {
        ring.filled[position.stage].wait(position.parity);
      }
      // After the last stage this reads numbers that are never used.
      first = begin_slice(ring.stages[position.stage], 0);
      add_slice<Fragments>(second);
      ring.emptied[stage].arrive();
    }
  }

  double sums_[2][4 * most_fragments] = {};
};

template <Fp64Shape shape>
__device__ __forceinline__ void consume(const Fp64Product& product, const Tile& tile,
                                        Ring<shape>& ring) {
  const GroupView group(product.table, tile.group);
  int stages = 0;
  for (int segment = 0; segment < group.column_segments(); ++segment) {
    stages += divide_up(group.columns(segment), fp64_columns);
  }
  prefetch_outputs(product.table, tile, shape.consumers());
  WarpTile<shape> warp;
  warp.sum(ring, tile, stages);
  warp.write(product, Tile(tile));
}

template <int Index>
constexpr Fp64Shape shape_at = fp64_shapes[Index];

template <int Index>
__global__ void __launch_bounds__(2 * shape_at<Index>.consumers(), shape_at<Index>.blocks_per_unit)
    fp64_tiles(const __grid_constant__ Fp64Product product) {
  constexpr Fp64Shape shape = shape_at<Index>;
  if constexpr (can_move_registers || !shape.moves_registers()) {
    extern __shared__ __align__(128) std::byte shared[];
    auto& ring = *reinterpret_cast<Ring<shape>*>(shared);
    if (threadIdx.x < shape.stages) {
      ring.filled[threadIdx.x].initialise(shape.consumers());
      ring.emptied[threadIdx.x].initialise(shape.consumers());
    }
    __syncthreads();

    const Tile& tile = product.tiles[blockIdx.x];
    if (uniform(threadIdx.x / shape.consumers()) == 1) {
      if constexpr (shape.moves_registers()) {
        release_registers<56>();
      }
      produce(product, tile, ring);
    } else {
      if constexpr (shape.moves_registers()) {
        claim_registers<200>();
      }
      consume(product, tile, ring);
    }
  }
}

template <int Index = 0>
auto kernel_of(int shape) {
  if constexpr (Index + 1 < std::size(fp64_shapes)) {
    if (shape > Index) {
      return kernel_of<Index + 1>(shape);
    }
  }
  return &fp64_tiles<Index>;
}

}  // namespace

void multiply_fp64(const Fp64Product& product, int shape, cudaStream_t stream) {
  const auto kernel = kernel_of(shape);
  const auto bytes = static_cast<int>(fp64_shapes[shape].shared_bytes());
  allow_shared_memory(kernel, bytes);
  kernel<<<product.tile_count, 2 * fp64_shapes[shape].consumers(), bytes, stream>>>(product);
  check_launch("fp64_tiles");
}

}  // namespace cometune::kernels::cuda::tensor
