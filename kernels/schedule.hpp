#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "cometune/kernels/workload.hpp"

namespace cometune::kernels {

enum class Direction { forward, transposed };

/// Marks an absent block, an output that nothing reads, or a segment without scales.
inline constexpr std::int64_t none = -1;

/// Element (row, column) of a block is matrices[offset + row·row_stride + column·column_stride].
/// One of the strides is 1: the row stride going forward, the column stride when transposed.
struct Block {
  std::int64_t offset = none;  ///< `none` for a block of zeros
  std::int64_t row_stride = 0;
  std::int64_t column_stride = 0;
};

/// Products that together are one GEMM: a grid of blocks, applied to many instances.
///
///                 column segments            one instance
///              ┌───────┬───────┬────┐   ┌ input[from[i][0] ...] ┐
///   row        │ block │ block │ …  │ · │ input[from[i][1] ...] │ → output[to[i][r] ...]
///   segments   │ block │ block │ …  │   └          …            ┘
///              └───────┴───────┴────┘
///
/// In a reactor, a group is a mesh type, an instance a mesh and a segment a face.
struct Group {
  std::vector<std::int32_t> row_sizes;
  std::vector<std::int32_t> column_sizes;
  std::vector<Block> blocks;  ///< [row segment][column segment]
  std::int64_t instances = 0;
  std::vector<std::int64_t> from;  ///< [instance][column segment]
  std::vector<std::int64_t> to;    ///< [instance][row segment]; `none` discards the segment
  /// [instance][row segment]: where in Schedule::scales the factors of this segment's rows start,
  /// or `none`. Empty when the schedule has no scales.
  std::vector<std::int64_t> scales;
  /// The columns, ascending, at which joined column segments meet. Another matrix and another
  /// vector begin at each, so the numbers on its two sides may differ by any factor.
  std::vector<std::int64_t> seams;

  std::int64_t rows() const;     ///< the sum of row_sizes
  std::int64_t columns() const;  ///< the sum of column_sizes
};

/// Groups whose outputs are all disjoint, so that they can run at once.
using Round = std::vector<Group>;

struct Range {
  std::int64_t start = 0;
  std::int64_t size = 0;
};

/// A workload in one direction, regrouped for kernels that share matrices:
///
///   input = before(x);  the rounds, in order;  y = α · after(output) + β · y
///
/// Without `before` the input is x. Without `after` the output is y, and the rounds take α and β:
/// the first round sets α · result + β · y, later rounds add α · result.
struct Schedule {
  std::int64_t x_size = 0;  ///< of the vector read, in this direction
  std::int64_t y_size = 0;  ///< of the vector written
  std::optional<SparseMap> before;
  std::optional<SparseMap> after;
  std::vector<Round> rounds;   ///< usually one; more where products' outputs overlap
  std::vector<Range> skipped;  ///< output that the first round does not write
  std::vector<double> scales;  ///< see Group::scales
};

/// With `maps`, a map that only moves and scales whole segments is folded into the groups' `from`,
/// `to` and `scales`. With `nothing`, no group has scales or a discarded segment.
enum class Fuse { nothing, maps };

/// What becomes of products that share both matrices and outputs irregularly. With `separate`, and
/// if they would take many rounds, each gets an output of its own, and an `after` map sums those.
enum class Overlaps { in_rounds, separate };

/// Of a column-major workload without batches.
Schedule make_schedule(const Workload& workload, Direction direction, Fuse fuse,
                       Overlaps overlaps = Overlaps::in_rounds);

}  // namespace cometune::kernels
