#pragma once

#include <cstdint>

#include "cometune/kernels/cuda/tensor/group_view.cuh"
#include "cometune/kernels/cuda/tensor/launches.hpp"

/// Scatters a tile's sums to the output. Every tensor-core instruction leaves them in *fragments*
/// of 8 instances, of which a thread holds two rows of two neighbouring instances:
///
///   sums[4f + 0]  sums[4f + 1]    first row
///   sums[4f + 2]  sums[4f + 3]    second row
namespace cometune::kernels::cuda::tensor {

/// Brings the tile's entries of the table near, so that write_rows does not wait for them later.
/// The block's first `threads` threads all call this.
__device__ inline void prefetch_outputs(const GroupTable& table, const Tile& tile, int threads) {
  const GroupView group(table, tile.group);
  for (int instance = threadIdx.x; instance < tile.instances; instance += threads) {
    const std::int64_t entry =
        group.output_entry(tile.first_instance + instance, tile.first_row.segment);
    asm volatile("prefetch.global.L1 [%0];" ::"l"(table.to + entry));
    if (table.scale_starts != nullptr) {
      asm volatile("prefetch.global.L1 [%0];" ::"l"(table.scale_starts + entry));
    }
  }
}

/// Hides how a pointer was found. Otherwise the compiler redoes that sum at each of its uses.
template <typename Item>
__device__ inline Item* opaque(Item* pointer) {
  asm("" : "+l"(pointer));
  __builtin_assume(__isGlobal(pointer));
  return pointer;
}

/// A store under a predicate. For a plain `if`, the compiler branches around each store.
__device__ inline void store_if(bool wanted, float* to, float value) {
  asm volatile(
      "{ .reg .pred wanted; setp.ne.b32 wanted, %0, 0; @wanted st.global.f32 [%1], %2; }" ::"r"(
          int{wanted}),
      "l"(to), "f"(value)
      : "memory");
}

__device__ inline void store_if(bool wanted, double* to, double value) {
  asm volatile(
      "{ .reg .pred wanted; setp.ne.b32 wanted, %0, 0; @wanted st.global.f64 [%1], %2; }" ::"r"(
          int{wanted}),
      "l"(to), "d"(value)
      : "memory");
}

/// Those of a thread's two rows that lie in one segment.
struct SegmentRows {
  RowPlace first;  ///< the first row's place, as if it lay in this segment
  bool present[2];
};

/// The thread's rows are `Gap` apart, and fragment f holds the instances from `first_of(f)` on.
template <int Gap, typename Real, int Count, typename FirstOf>
__device__ __forceinline__ void write_segment(const Real (&sums)[Count], const GroupTable& table,
                                              const GroupView& group, const Tile& tile,
                                              SegmentRows rows, FirstOf first_of,
                                              const Destination<Real>& destination) {
  const int own_instance = 2 * (threadIdx.x % 4);
  const std::int64_t entry = group.output_entry(tile.first_instance, rows.first.segment);
  const std::int64_t* const to_list = opaque(table.to + entry);
  const std::int64_t* const scale_list = opaque(table.scale_starts + entry);
  const Real* const scales = opaque(static_cast<const Real*>(table.scales) + rows.first.row);
  Real* const output = opaque(destination.output + rows.first.row);

  // A batch of instances does all its reads before its writes, so that their latencies overlap.
  constexpr int batch = 32 / sizeof(Real);
  static_assert(Count / 2 % batch == 0);
#pragma unroll
  for (int first = 0; first < Count / 2; first += batch) {
    if (first_of(first / 2) >= tile.instances) {
      break;
    }
    const auto instance = [&](int i) { return first_of((first + i) / 2) + own_instance + i % 2; };
    const auto look_up = [&](const std::int64_t* list, int i) {
      const auto within = static_cast<unsigned>(min(instance(i), tile.instances - 1));
      return __ldg(list + std::uint64_t{within} * static_cast<unsigned>(group.row_segments()));
    };

    std::int64_t to[batch];
    Real values[batch][2];
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      to[i] = look_up(to_list, i) | (instance(i) < tile.instances ? 0 : INT64_MIN);
      values[i][0] = destination.alpha * sums[(first + i) / 2 * 4 + i % 2];
      values[i][1] = destination.alpha * sums[(first + i) / 2 * 4 + i % 2 + 2];
    }
    if (table.scale_starts != nullptr) {
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        const std::int64_t start = look_up(scale_list, i);
        const Real* own = opaque(scales + start);
        values[i][0] *= start >= 0 && rows.present[0] ? __ldg(own) : Real(1);
        values[i][1] *= start >= 0 && rows.present[1] ? __ldg(own + Gap) : Real(1);
      }
    }
    if (destination.beta != 0) {
#pragma unroll
      for (int i = 0; i < batch; ++i) {
        const Real* own = opaque(output + to[i]);
        values[i][0] += destination.beta * (to[i] >= 0 && rows.present[0] ? own[0] : Real(0));
        values[i][1] += destination.beta * (to[i] >= 0 && rows.present[1] ? own[Gap] : Real(0));
      }
    }
#pragma unroll
    for (int i = 0; i < batch; ++i) {
      Real* own = opaque(output + to[i]);
      store_if(to[i] >= 0 && rows.present[0], own, values[i][0]);
      store_if(to[i] >= 0 && rows.present[1], own + Gap, values[i][1]);
    }
  }
}

/// Writes the thread's sums for rows `row` and `row + Gap` of the tile.
template <int Gap, typename Real, int Count, typename FirstOf>
__device__ __forceinline__ void write_rows(const Real (&sums)[Count], const GroupTable& table,
                                           const Tile& tile, int row, FirstOf first_of,
                                           const Destination<Real>& destination) {
  if (row >= tile.rows) {
    return;
  }
  const GroupView group(table, tile.group);
  const bool has_second = row + Gap < tile.rows;
  const RowPlace first = group.locate(tile, row);
  const RowPlace second = has_second ? group.locate(tile, row + Gap) : first;
  const bool together = second.segment == first.segment;

  SegmentRows rows{first, {true, has_second && together}};
#pragma unroll 1
  for (int pass = together ? 1 : 0; pass < 2; ++pass) {
    write_segment<Gap>(sums, table, group, tile, rows, first_of, destination);
    rows = {{second.segment, second.row - Gap}, {false, true}};
  }
}

}  // namespace cometune::kernels::cuda::tensor
