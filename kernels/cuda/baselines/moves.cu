// A warp moves one piece of a vector, or one column of a block, with coalesced accesses.
#include <algorithm>

#include "cometune/base/cuda/check.hpp"
#include "cometune/kernels/cuda/baselines/moves.hpp"
#include "cometune/kernels/cuda/rates.hpp"

namespace cometune::kernels::cuda {
namespace {

constexpr int warp_size = 32;
constexpr int warps = 8;
constexpr int numbers_per_lane = 8;
constexpr int longest_piece = warp_size * numbers_per_lane;
constexpr int columns_per_copy = 32;

template <typename In, typename Out>
__global__ void __launch_bounds__(warps* warp_size)
    move_pieces(const Piece* pieces, std::size_t count, const In* __restrict__ input,
                const Out* __restrict__ scales, Out* __restrict__ output, Out alpha, Out beta) {
  const std::size_t place = std::size_t{blockIdx.x} * warps + threadIdx.x / warp_size;
  if (place >= count) {
    return;
  }
  const Piece piece = pieces[place];
  const int lane = threadIdx.x % warp_size;
  In sums[numbers_per_lane] = {};
  for (int term = 0; term < piece.terms; ++term) {
    const In* from = input + piece.from + term * piece.term_stride;
#pragma unroll
    for (int index = 0; index < numbers_per_lane; ++index) {
      sums[index] += from[min(lane + index * warp_size, piece.size - 1)];
    }
  }
#pragma unroll
  for (int index = 0; index < numbers_per_lane; ++index) {
    const int row = lane + index * warp_size;
    if (row < piece.size) {
      const Out factor = piece.scales == none ? alpha : alpha * scales[piece.scales + row];
      const auto result = static_cast<Out>(factor * sums[index]);
      output[piece.to + row] = beta == 0 ? result : result + beta * output[piece.to + row];
    }
  }
}

template <typename In, typename Out>
__global__ void __launch_bounds__(warps* warp_size)
    merge_blocks(const BlockCopy* copies, const In* __restrict__ matrices,
                 Out* __restrict__ merged) {
  const BlockCopy copy = copies[blockIdx.x];
  for (int column = threadIdx.x / warp_size; column < copy.columns; column += warps) {
    const In* from = matrices + copy.from.offset + column * copy.from.column_stride;
    Out* to = merged + copy.to + column * copy.leading_dimension;
#pragma unroll 4
    for (std::int64_t row = threadIdx.x % warp_size; row < copy.rows; row += warp_size) {
      to[row] = static_cast<Out>(from[row * copy.from.row_stride]);
    }
  }
}

/// Calls `work` with a number of each precision's type.
template <typename Work>
void with_types(Precision input, Precision output, Work work) {
  if (input == Precision::float32) {
    output == Precision::float32 ? work(float{}, float{}) : work(float{}, double{});
  } else {
    output == Precision::float32 ? work(double{}, float{}) : work(double{}, double{});
  }
}

}  // namespace

PieceMover::PieceMover(const std::vector<Piece>& pieces, const void* scales, Precision input,
                       Precision output, Workspace& workspace)
    : scales_(scales), input_(input), output_(output) {
  std::vector<Piece> cut;
  for (Piece rest : pieces) {
    for (; rest.size > 0; rest.size -= longest_piece) {
      cut.push_back(rest);
      cut.back().size = std::min(rest.size, longest_piece);
      rest.from += longest_piece;
      rest.to += longest_piece;
      rest.scales += rest.scales == none ? 0 : longest_piece;
    }
  }
  pieces_ = workspace.copy_of(cut);
  count_ = cut.size();
}

void PieceMover::apply(const Operands& operands, cudaStream_t stream) const {
  if (count_ == 0) {
    return;
  }
  with_types(input_, output_, [&]<typename In, typename Out>(In, Out) {
    move_pieces<In, Out><<<divide_up(count_, warps), warps * warp_size, 0, stream>>>(
        pieces_, count_, static_cast<const In*>(operands.input), static_cast<const Out*>(scales_),
        static_cast<Out*>(operands.output), static_cast<Out>(operands.alpha),
        static_cast<Out>(operands.beta));
  });
  check_launch("the kernel that moves vectors");
}

BlockMerger::BlockMerger(const std::vector<BlockCopy>& copies, Precision input, Precision output,
                         Workspace& workspace)
    : input_(input), output_(output) {
  std::vector<BlockCopy> cut;
  for (BlockCopy rest : copies) {
    for (; rest.columns > 0; rest.columns -= columns_per_copy) {
      cut.push_back(rest);
      cut.back().columns = std::min(rest.columns, columns_per_copy);
      rest.from.offset += columns_per_copy * rest.from.column_stride;
      rest.to += columns_per_copy * rest.leading_dimension;
    }
  }
  copies_ = workspace.copy_of(cut);
  count_ = cut.size();
}

void BlockMerger::apply(const void* matrices, void* merged, cudaStream_t stream) const {
  if (count_ == 0) {
    return;
  }
  with_types(input_, output_, [&]<typename In, typename Out>(In, Out) {
    merge_blocks<In, Out><<<count_, warps * warp_size, 0, stream>>>(
        copies_, static_cast<const In*>(matrices), static_cast<Out*>(merged));
  });
  check_launch("the kernel that merges blocks");
}

}  // namespace cometune::kernels::cuda
