#pragma once

#include <array>
#include <cstdint>

#include "cometune/kernels/cuda/group_table.hpp"

namespace cometune::kernels::cuda {

/// How the tiled kernel shares out one tile. A warp's threads are 4 down by 8 across.
struct Tiling {
  int rows;
  int vectors;
  int thread_rows;
  int thread_vectors;
  int depth;            ///< columns in shared memory at a time
  int blocks_per_unit;  ///< what the registers must leave room for
  double efficiency;    ///< the part of the GPU's peak that whole tiles reach
};

inline constexpr std::array float_tilings{
    Tiling{128, 128, 16, 8, 8, 2, 0.75},
    Tiling{128, 64, 8, 8, 16, 3, 0.77},
    Tiling{128, 32, 8, 4, 16, 4, 0.61},
    Tiling{64, 32, 4, 4, 32, 4, 0.53},
};

inline constexpr std::array double_tilings{
    Tiling{128, 64, 8, 8, 8, 2, 0.76},
    Tiling{64, 32, 4, 4, 16, 4, 0.62},
    Tiling{32, 32, 2, 4, 32, 4, 0.43},
};

/// One thread block's tile. Its rows run on through the following row segments, each of which is
/// padded to a whole number of 16-byte packs.
struct TiledTask {
  std::int64_t first_instance;
  std::int32_t group;
  std::int32_t row_segment;
  std::int32_t first_row;  ///< in that segment
  std::int32_t steps;      ///< of `depth` columns; each column segment starts a new one
};

struct TiledLaunch {
  GroupTable table;
  const TiledTask* tasks;
  std::size_t task_count;
  std::size_t tiling;  ///< a place in the precision's list above
  Direction direction;
  Precision precision;
};

void launch_tiled(const TiledLaunch& launch, const void* matrices, const Operands& operands,
                  cudaStream_t stream);

}  // namespace cometune::kernels::cuda
