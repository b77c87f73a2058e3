#pragma once

#include <cstddef>
#include <cstdint>

#include "cometune/kernels/cuda/group_table.hpp"
#include "cometune/kernels/cuda/tensor/split_format.hpp"

/// The tensor-core kernels as the host sees them. All pointers are to GPU memory.
namespace cometune::kernels::cuda::tensor {

/// The instances in one result of a tensor-core instruction.
inline constexpr int fragment_instances = 8;

/// output ← α · sums + β · output
template <typename Real>
struct Destination {
  Real* output = nullptr;
  Real alpha = 1;
  Real beta = 0;
};

/// Panels to be filled with split operands.
struct Splitting {
  GroupTable table{};
  const Chunk* chunks = nullptr;
  const Panel* panels = nullptr;
  std::int64_t panel_count = 0;
  std::int64_t most_strips = 0;  ///< in a panel, over all its chunks
  int parts = 2;
  std::byte* split = nullptr;
};

void split_matrices(const Splitting& splitting, const float* matrices, cudaStream_t stream);
void split_vectors(const Splitting& splitting, const float* input, cudaStream_t stream);

/// Tiles to be computed from split operands.
struct SplitProduct {
  GroupTable table{};
  const Chunk* chunks = nullptr;
  const SplitTile* tiles = nullptr;
  int tile_count = 0;
  SplitShape shape;
  const std::byte* matrices = nullptr;
  const std::byte* vectors = nullptr;
  unsigned* tickets = nullptr;  ///< a counter that is zero between launches
  Destination<float> destination;
};

inline constexpr int wgmma_most_vectors = 160;
inline constexpr int wgmma_most_stages = 8;
inline constexpr int wgmma_reserved_bytes = 256;  ///< shared memory besides the stages

void multiply_wgmma(const SplitProduct& product, const DeviceInfo& gpu, cudaStream_t stream);

inline constexpr int mma_most_vectors = 128;
inline constexpr int mma_most_steps = 4;
inline constexpr int mma_stages = 3;

void multiply_mma(const SplitProduct& product, cudaStream_t stream);

/// The columns in a stage of the FP64 kernel.
inline constexpr int fp64_columns = 16;

struct Fp64Shape {
  int rows = 0;
  int vectors = 0;
  int stages = 0;
  int blocks_per_unit = 0;  ///< that the registers must allow

  /// Two numbers of padding spread a matrix stage's columns over the banks.
  COMETUNE_HOST_DEVICE constexpr int column_stride() const { return rows + 2; }
  COMETUNE_HOST_DEVICE constexpr int matrix_numbers() const {
    return fp64_columns * column_stride();
  }
  COMETUNE_HOST_DEVICE constexpr int stage_numbers() const {
    return matrix_numbers() + fp64_columns * vectors;
  }
  /// The threads that multiply; as many again copy.
  COMETUNE_HOST_DEVICE constexpr int consumers() const { return 2 * rows; }
  /// Whether the sums fit only in registers taken from the copying threads, as Hopper allows.
  COMETUNE_HOST_DEVICE constexpr bool moves_registers() const { return vectors > 64; }
  /// The stages, and two barriers for each.
  constexpr std::size_t shared_bytes() const {
    return sizeof(double) * stages * (stage_numbers() + 2);
  }
};

inline constexpr Fp64Shape fp64_shapes[] = {
    {128, 128, 6, 1}, {64, 128, 4, 2}, {128, 64, 4, 1}, {64, 64, 6, 2}, {64, 32, 5, 2}};

/// Tiles to be computed from the caller's own matrices and input.
struct Fp64Product {
  GroupTable table{};
  const Tile* tiles = nullptr;
  int tile_count = 0;
  const double* matrices = nullptr;
  const double* input = nullptr;
  Destination<double> destination;
};

/// `shape` is a position in `fp64_shapes`.
void multiply_fp64(const Fp64Product& product, int shape, cudaStream_t stream);

}  // namespace cometune::kernels::cuda::tensor
