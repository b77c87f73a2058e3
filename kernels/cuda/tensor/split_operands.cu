// Gathers FP32 lines and writes them as scaled FP16 parts, in the order of split_format.hpp.
//
// A warp takes one strip of one chunk. Four lanes share a line, so that a warp stores a whole
// core at a time:
//
//               columns  0 1   2 3   4 5   6 7 │ 8 9  ...
//   line 0      lanes     0     1     2     3  │  0
//   line 1                4     5     6     7  │  4

#include <cuda_fp16.h>

#include <algorithm>

#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/tensor/group_view.cuh"
#include "cometune/kernels/cuda/tensor/launches.hpp"

namespace cometune::kernels::cuda::tensor {
namespace {

constexpr int warps = 8;
constexpr int strips_per_warp = 2;
constexpr int core_columns = step_columns / 2;

/// A line's numbers within one column segment; zeros if `first` is null.
struct Line {
  const float* first = nullptr;
  std::int64_t stride = 1;
};

struct MatrixRows {
  const float* matrices;

  __device__ static int lines(const Tile& tile) { return tile.rows; }

  __device__ Line line(const GroupView& group, const Tile& tile, int row, int segment) const {
    const RowPlace place = group.locate(tile, row);
    const Block block = group.block(place.segment, segment);
    if (block.offset == none) {
      return {};
    }
    return {matrices + block.offset + place.row * block.row_stride, block.column_stride};
  }
};

struct InputVectors {
  const float* input;

  __device__ static int lines(const Tile& tile) { return tile.instances; }

  __device__ Line line(const GroupView& group, const Tile& tile, int instance, int segment) const {
    return {input + group.from(tile.first_instance + instance, segment), 1};
  }
};

__device__ float power_of_two(int exponent) {
  return __int_as_float((exponent + 127) << 23);
}

/// The exponent of the scale that brings `largest` into [2¹⁴, 2¹⁵), the top of FP16's range.
/// Numbers down to 2⁻¹⁷ of it then keep 22 bits, and smaller ones are off by at most 2⁻³⁹ of it.
__device__ int scale_exponent(float largest) {
  const int exponent = (__float_as_int(largest) >> 23) - 127;
  return max(exponent - 14, -126);
}

template <int Parts>
__device__ void split_strip(Line line, const Chunk& chunk, int lines, int strip, std::byte* to) {
  constexpr int cores = 2 * most_steps(Parts);
  const int lane = threadIdx.x % 32;

  float2 pairs[cores];
  float largest = 0;
  const int own_column = 2 * (lane % 4);
  const int columns_left = line.first == nullptr ? 0 : chunk.columns - own_column;
  const float* from = line.first + (chunk.first_column + own_column) * line.stride;
#pragma unroll
  for (int core = 0; core < cores; ++core) {
    const int column = core * core_columns;
    pairs[core].x = column < columns_left ? __ldg(from + column * line.stride) : 0;
    pairs[core].y = column + 1 < columns_left ? __ldg(from + (column + 1) * line.stride) : 0;
    largest = fmaxf(largest, fmaxf(fabsf(pairs[core].x), fabsf(pairs[core].y)));
  }
  largest = fmaxf(largest, __shfl_xor_sync(~0U, largest, 1));
  largest = fmaxf(largest, __shfl_xor_sync(~0U, largest, 2));

  const int exponent = scale_exponent(largest);
  if (lane % 4 == 0) {
    reinterpret_cast<float*>(to)[scale_position(strip * strip_lines + lane / 4)] =
        power_of_two(exponent);
  }
  const float inverse = power_of_two(-exponent);
  to += scale_bytes(lines) + strip * Parts * part_bytes + lane * sizeof(__half2);
#pragma unroll
  for (int core = 0; core < cores; ++core) {
    if (core / 2 < chunk.steps()) {
      std::byte* place = to + core / 2 * step_bytes(lines, Parts) + core % 2 * core_bytes;
      const float2 scaled = {pairs[core].x * inverse, pairs[core].y * inverse};
      const __half2 high = __float22half2_rn(scaled);
      *reinterpret_cast<__half2*>(place) = high;
      if constexpr (Parts == 2) {
        *reinterpret_cast<__half2*>(place + part_bytes) =
            __floats2half2_rn(scaled.x - __low2float(high), scaled.y - __high2float(high));
      }
    }
  }
}

template <int Parts, typename Source>
__global__ void __launch_bounds__(32 * warps)
    split_panels(const __grid_constant__ Splitting splitting, Source source, int blocks_per_panel) {
  const Panel panel = splitting.panels[blockIdx.x / blocks_per_panel];
  const GroupView group(splitting.table, panel.tile.group);
  const int lines = padded_lines(Source::lines(panel.tile));
  const int strips = lines / strip_lines;

  for (int task = blockIdx.x % blocks_per_panel * warps + threadIdx.x / 32;
       task < panel.chunks * strips; task += blocks_per_panel * warps) {
    const int position = task / strips;
    const int strip = task % strips;
    const Chunk chunk = splitting.chunks[panel.first_chunk + position];
    const int own_line = strip * strip_lines + threadIdx.x % 32 / 4;
    const Line line = own_line < Source::lines(panel.tile)
                          ? source.line(group, panel.tile, own_line, chunk.segment)
                          : Line{};
    const std::int64_t offset = panel.offset + std::int64_t{position} * scale_bytes(lines) +
                                std::int64_t{chunk.steps_before} * step_bytes(lines, Parts);
    split_strip<Parts>(line, chunk, lines, strip, splitting.split + offset);
  }
}

template <typename Source>
void launch(const Splitting& splitting, Source source, cudaStream_t stream) {
  // Where panels differ much in length, many blocks for each would mostly find nothing to do.
  const std::int64_t most_blocks = std::max<std::int64_t>(1, (1 << 18) / splitting.panel_count);
  const auto blocks_per_panel = static_cast<int>(
      std::min(most_blocks, divide_up(splitting.most_strips, warps * strips_per_warp)));
  const auto kernel = splitting.parts == 2 ? split_panels<2, Source> : split_panels<1, Source>;
  kernel<<<splitting.panel_count * blocks_per_panel, 32 * warps, 0, stream>>>(splitting, source,
                                                                              blocks_per_panel);
  check_launch("split_panels");
}

}  // namespace

void split_matrices(const Splitting& splitting, const float* matrices, cudaStream_t stream) {
  launch(splitting, MatrixRows{matrices}, stream);
}

void split_vectors(const Splitting& splitting, const float* input, cudaStream_t stream) {
  launch(splitting, InputVectors{input}, stream);
}

}  // namespace cometune::kernels::cuda::tensor
