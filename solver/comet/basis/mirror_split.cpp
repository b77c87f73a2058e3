#include "cometune/solver/comet/basis/mirror_split.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "cometune/base/error.hpp"
#include "cometune/base/threads.hpp"
#include "cometune/solver/comet/basis/pattern_algebra.hpp"

namespace cometune::response {
namespace {

constexpr model::Motion y_mirror{.mirrored = true};

model::Motion x_mirror(const model::MeshShape& shape) {
  return {.turns = shape.sides / 2, .mirrored = true};
}

std::vector<kernels::Pattern> mirror_matrices(const Basis& basis, Mirrors mirrors) {
  std::vector<kernels::Pattern> matrices;
  for (const Move move : moves_of(mirrors, basis.shape())) {
    matrices.push_back(moved_moments(basis, move));
  }
  return matrices;
}

/// By function, then group, then face.
std::vector<int> low_order_first(const Basis& basis) {
  std::vector<int> order;
  for (int function = 0; function < basis.functions(); ++function) {
    for (int group = 0; group < basis.groups(); ++group) {
      for (int face = 0; face < basis.shape().faces(); ++face) {
        order.push_back(basis.index(face, group, function));
      }
    }
  }
  return order;
}

/// Weights by index, which rises.
using Combination = std::vector<std::pair<int, double>>;

/// Sets `part` to the part of one value that has the block's parities; it may be nothing.
void project(int index, const std::vector<kernels::Pattern>& mirrors, int block,
             Combination& part) {
  part.assign(1, {index, 1});
  for (int mirror = 0; mirror < mirrors.size(); ++mirror) {
    const double parity = (block >> mirror) % 2 == 0 ? 1 : -1;
    for (std::size_t term = part.size(); term-- > 0;) {
      const auto [origin, weight] = part[term];
      COMETUNE_ASSERT(mirrors[mirror].row_starts[origin] == origin);
      part.emplace_back(mirrors[mirror].column_indices[origin],
                        parity * weight * mirrors[mirror].weights[origin]);
    }
  }
  std::ranges::sort(part);
  for (std::size_t term = part.size() - 1; term > 0; --term) {
    if (part[term].first == part[term - 1].first) {
      part[term - 1].second += std::exchange(part[term].second, 0);
    }
  }
  std::erase_if(part, [](const auto& term) { return term.second == 0; });
}

}  // namespace

Mirrors mirrors_of(const model::MeshType& type) {
  const auto has = [&](model::Motion motion) {
    return std::ranges::count(type.symmetries, motion, &model::Symmetry::motion) > 0;
  };
  return {has(x_mirror(type.shape)), has(y_mirror), type.has_z_mirror()};
}

std::vector<Move> moves_of(Mirrors mirrors, const model::MeshShape& shape) {
  std::vector<Move> moves;
  if (mirrors.x) {
    moves.push_back({x_mirror(shape)});
  }
  if (mirrors.y) {
    moves.push_back({y_mirror});
  }
  if (mirrors.z) {
    moves.push_back({.upside_down = true});
  }
  return moves;
}

MirrorSplit::MirrorSplit(const Basis& basis, Mirrors mirrors)
    : MirrorSplit(mirror_matrices(basis, mirrors), low_order_first(basis)) {}

MirrorSplit::MirrorSplit(const std::vector<kernels::Pattern>& mirrors,
                         const std::vector<int>& order)
    : to_blocks{.rows = static_cast<int>(order.size()),
                .columns = static_cast<int>(order.size()),
                .row_starts = {0}},
      block_sizes(1 << mirrors.size()) {
  Combination part;
  for (int block = 0; block < block_sizes.size(); ++block) {
    for (const int value : order) {
      project(value, mirrors, block, part);
      // Mirror images of a value give the same coordinate; the first of them adds it.
      if (part.empty() || part.front().first != value) {
        continue;
      }
      for (const auto& [index, weight] : part) {
        to_blocks.column_indices.push_back(index);
        to_blocks.weights.push_back(std::copysign(1 / std::sqrt(part.size()), weight));
      }
      to_blocks.row_starts.push_back(static_cast<std::int32_t>(to_blocks.weights.size()));
      ++block_sizes[block];
    }
  }
}

std::int64_t MirrorSplit::entries(const MirrorSplit& rows) const {
  std::int64_t count = 0;
  for (std::size_t block = 0; block < block_sizes.size(); ++block) {
    count += std::int64_t{block_sizes[block]} * rows.block_sizes[block];
  }
  return count;
}

void extract_blocks(const MirrorSplit& rows, const MirrorSplit& columns,
                    const ColumnAdder& add_column, double* blocks) {
  int first_row = 0;
  int first_column = 0;
  for (std::size_t block = 0; block < columns.block_sizes.size(); ++block) {
    const std::int64_t height = rows.block_sizes[block];
    const int width = columns.block_sizes[block];
    parallel_for(width, [&](int column, int /*thread*/) {
      std::vector<double> values(rows.to_blocks.columns);
      for_each_in_row(columns.to_blocks, first_column + column, [&](int moment, double weight) {
        add_column(moment, weight, values.data());
      });
      for (int row = 0; row < height; ++row) {
        double sum = 0;
        for_each_in_row(rows.to_blocks, first_row + row,
                        [&](int index, double weight) { sum += weight * values[index]; });
        blocks[column * height + row] = sum;
      }
    });
    first_row += static_cast<int>(height);
    first_column += width;
    blocks += height * width;
  }
}

void join_blocks(const MirrorSplit& split, const double* blocks, int face_size, double* squares) {
  const int moments = split.to_blocks.columns;
  const kernels::Pattern from_blocks = kernels::transposed(split.to_blocks);
  parallel_for(moments, [&](int incoming, int /*thread*/) {
    std::vector<double> coordinates(moments);
    for_each_in_row(from_blocks, incoming, [&](int coordinate, double weight) {
      const double* block = blocks;
      int first = 0;
      auto size = split.block_sizes.begin();
      for (; coordinate >= first + *size; first += *size++) {
        block += std::int64_t{*size} * *size;
      }
      const double* column = block + std::int64_t{coordinate - first} * *size;
      for (int row = 0; row < *size; ++row) {
        coordinates[first + row] += weight * column[row];
      }
    });
    std::vector<double> outgoing(moments);
    multiply(from_blocks, coordinates.data(), outgoing.data());
    const std::int64_t face_start = incoming / face_size * face_size;
    for (int row = 0; row < moments; row += face_size) {
      std::copy_n(&outgoing[row], face_size,
                  squares + face_start * moments + (row + incoming - face_start) * face_size);
    }
  });
}

void extract_corners(const MirrorSplit& full, const MirrorSplit& low, const double* blocks,
                     double* corners) {
  for (std::size_t block = 0; block < full.block_sizes.size(); ++block) {
    const std::int64_t size = full.block_sizes[block];
    const std::int64_t corner_size = low.block_sizes[block];
    for (std::int64_t column = 0; column < corner_size; ++column) {
      corners = std::copy_n(blocks + column * size, corner_size, corners);
    }
    blocks += size * size;
  }
}

}  // namespace cometune::response
