#include "cometune/solver/comet/basis/mirror_split.hpp"

#include <algorithm>
#include <cmath>
#include <map>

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

/// The part of one moment that has the block's parities, as weights by moment; it may be nothing.
std::map<int, double> project(int moment, const std::vector<kernels::Pattern>& mirrors, int block) {
  std::map<int, double> part{{moment, 1}};
  for (int mirror = 0; mirror < mirrors.size(); ++mirror) {
    const double parity = (block >> mirror) % 2 == 0 ? 1 : -1;
    for (const auto& [index, weight] : std::map(part)) {
      const double scaled = parity * weight;
      for_each_in_row(mirrors[mirror], index,
                      [&](int image, double sign) { part[image] += sign * scaled; });
    }
  }
  std::erase_if(part, [](const auto& entry) { return entry.second == 0; });
  return part;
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
    : to_blocks{.rows = basis.mesh_size(), .columns = basis.mesh_size(), .row_starts = {0}} {
  const std::vector<kernels::Pattern> matrices = mirror_matrices(basis, mirrors);
  block_sizes.resize(1 << matrices.size());

  const auto add_coordinate = [&](int block, int moment) {
    const std::map<int, double> part = project(moment, matrices, block);
    // Mirror images of a moment give the same coordinate; the first of them adds it.
    if (part.empty() || part.begin()->first != moment) {
      return;
    }
    for (const auto& [index, weight] : part) {
      to_blocks.column_indices.push_back(index);
      to_blocks.weights.push_back(std::copysign(1 / std::sqrt(part.size()), weight));
    }
    to_blocks.row_starts.push_back(static_cast<std::int32_t>(to_blocks.weights.size()));
    ++block_sizes[block];
  };
  for (int block = 0; block < block_sizes.size(); ++block) {
    for (int function = 0; function < basis.functions(); ++function) {
      for (int group = 0; group < basis.groups(); ++group) {
        for (int face = 0; face < basis.shape().faces(); ++face) {
          add_coordinate(block, basis.index(face, group, function));
        }
      }
    }
  }
}

std::int64_t MirrorSplit::entries() const {
  std::int64_t count = 0;
  for (const std::int64_t size : block_sizes) {
    count += size * size;
  }
  return count;
}

void extract_blocks(const MirrorSplit& split, const ColumnAdder& add_column, double* blocks) {
  const kernels::Pattern& coordinates = split.to_blocks;
  int first = 0;
  for (const std::int64_t size : split.block_sizes) {
    parallel_for(static_cast<int>(size), [&](int column, int /*thread*/) {
      std::vector<double> outgoing(coordinates.columns);
      for_each_in_row(coordinates, first + column, [&](int moment, double weight) {
        add_column(moment, weight, outgoing.data());
      });
      for (int row = 0; row < size; ++row) {
        double sum = 0;
        for_each_in_row(coordinates, first + row,
                        [&](int moment, double weight) { sum += weight * outgoing[moment]; });
        blocks[column * size + row] = sum;
      }
    });
    first += static_cast<int>(size);
    blocks += size * size;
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
