#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "cometune/kernels/sparse_map.hpp"
#include "cometune/solver/comet/basis/moved_moments.hpp"

namespace cometune::response {

/// The planes through a mesh's centre that it is symmetric about; `x` stands for x → −x.
struct Mirrors {
  bool x = false;
  bool y = false;
  bool z = false;

  int blocks() const { return 1 << (int{x} + int{y} + int{z}); }

  auto operator<=>(const Mirrors&) const = default;
};

Mirrors mirrors_of(const model::MeshType& type);

std::vector<Move> moves_of(Mirrors mirrors, const model::MeshShape& shape);

/// Coordinates in which the response of a mesh with n mirrors falls into 2ⁿ independent blocks:
/// a current that is even or odd about a mirror gives only such a current back.
///
/// Block b is odd about the i-th of the mesh's mirrors if bit i of b is set. Inside a block the
/// coordinates go by function, then group, then face, so the low-order ones come first.
struct MirrorSplit {
  MirrorSplit(const Basis& basis, Mirrors mirrors);

  /// Of any values that the `mirrors` permute, perhaps with signs. Coordinates follow `order`.
  MirrorSplit(const std::vector<kernels::Pattern>& mirrors, const std::vector<int>& order);

  kernels::Pattern to_blocks;  ///< orthogonal; from a mesh's moments
  std::vector<std::int32_t> block_sizes;

  /// The numbers in all blocks together, if this splits the columns and that the rows.
  std::int64_t entries(const MirrorSplit& rows) const;
  std::int64_t entries() const { return entries(*this); }
};

/// Adds the rows that one incoming moment of that weight gives. Any thread may call it.
using ColumnAdder = std::function<void(int moment, double weight, double* rows)>;

/// The blocks, one after the other and column-major, of the mean of a matrix's mirror images.
void extract_blocks(const MirrorSplit& rows, const MirrorSplit& columns,
                    const ColumnAdder& add_column, double* blocks);

/// The reverse for the currents, into zeroed squares of `face_size`: [incoming face][outgoing
/// face][column][row].
void join_blocks(const MirrorSplit& split, const double* blocks, int face_size, double* squares);

/// Copies each block's top left corner, which is the block of the low-order split.
void extract_corners(const MirrorSplit& full, const MirrorSplit& low, const double* blocks,
                     double* corners);

}  // namespace cometune::response
