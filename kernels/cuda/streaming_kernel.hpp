#pragma once

#include <cstdint>

#include "cometune/kernels/cuda/group_table.hpp"

namespace cometune::kernels::cuda {

inline constexpr int streaming_warp = 32;
inline constexpr int most_streaming_threads = 256;
inline constexpr int most_streaming_vectors = 8;

inline constexpr int transposed_rows_per_warp = 4;

/// One thread block's work: some rows of one row segment, all columns, a few instances.
struct StreamingTask {
  std::int64_t first_instance;
  std::int32_t group;
  std::int32_t row_segment;
  std::int32_t first_row;
  std::int32_t rows;
  std::int32_t vectors;
};

struct StreamingLaunch {
  GroupTable table;
  const StreamingTask* tasks;
  std::size_t task_count;
  int threads;  ///< whole warps
  int vectors;  ///< the most that a task has
  Direction direction;
  Precision precision;
};

/// The vectors that the kernel multiplies when no task has more than these.
constexpr int compiled_vectors(int vectors) {
  if (vectors <= 1) {
    return 1;
  }
  return vectors <= 4 ? 4 : most_streaming_vectors;
}

void launch_streaming(const StreamingLaunch& launch, const void* matrices, const Operands& operands,
                      cudaStream_t stream);

}  // namespace cometune::kernels::cuda
