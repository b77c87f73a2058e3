#include "cometune/solver/meshing/block_grid.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <set>

#include "cometune/solver/meshing/parts.hpp"

namespace cometune::meshing {
namespace {

using model::Mesh;

/// The rows or the columns that have meshes.
struct Extent {
  int first = std::numeric_limits<int>::max();
  int last = 0;
  bool leaks_before = true;
  bool leaks_after = true;

  Extent(const model::Problem& problem, int Mesh::* axis, int face_before, int face_after) {
    for (const Mesh& mesh : problem.meshes) {
      first = std::min(first, mesh.*axis);
      last = std::max(last, mesh.*axis);
    }
    const auto leaks = [](const Mesh& mesh, int face) {
      return mesh.links[face].kind == model::Link::Kind::vacuum;
    };
    for (const Mesh& mesh : problem.meshes) {
      leaks_before = leaks_before && (mesh.*axis != first || leaks(mesh, face_before));
      leaks_after = leaks_after && (mesh.*axis != last || leaks(mesh, face_after));
    }
  }

  int size() const { return last - first + 1; }

  /// Where blocks may begin: flush with either end, or with a block or a face in the middle.
  std::set<int> starts(int across) const {
    const int spare = (across - size() % across) % across;
    std::set<int> found;
    for (const int before : {0, spare, spare / 2, (spare + across) / 2}) {
      const bool ends_flush = (before + size()) % across == 0;
      if ((before == 0 || leaks_before) && (ends_flush || leaks_after)) {
        found.insert(first - before);
      }
    }
    return found;
  }

  /// How many of the `across` from `start` on lie within it.
  int overlap(int start, int across) const {
    return std::min(start + across - 1, last) - std::max(start, first) + 1;
  }
};

/// Blocks that differ by a turn share a response, and each mirror halves one. The turns of the
/// cells themselves are left aside.
double count_responses(const std::set<std::vector<int>>& blocks, int across) {
  const auto moved = [&](const std::vector<int>& cells, model::Motion motion) {
    std::vector<int> image(cells.size());
    for (GridCell cell{0, across}; cell.index < cells.size(); ++cell.index) {
      image[cell.image(motion)] = cells[cell.index];
    }
    return image;
  };
  std::set<std::vector<int>> seen;
  double count = 0;
  for (const std::vector<int>& cells : blocks) {
    if (!seen.contains(cells)) {
      count += (moved(cells, {0, true}) == cells ? 0.5 : 1) *
               (moved(cells, {2, true}) == cells ? 0.5 : 1);
      seen.insert({moved(cells, {1}), moved(cells, {2}), moved(cells, {3})});
    }
  }
  return count;
}

/// None if the blocks are too many, or if one lacks a cell within the map. A neutron that enters
/// such a gap is lost, which no material could imitate.
std::optional<double> responses_for(const model::Problem& problem, const BlockGrid& grid,
                                    const Extent& rows, const Extent& columns) {
  std::set<std::vector<int>> distinct;
  for (auto& [key, cells] : grid.blocks_of(problem)) {
    const auto [layer, row, column] = key;
    const int within = rows.overlap(grid.first_row + row * grid.across, grid.across) *
                       columns.overlap(grid.first_column + column * grid.across, grid.across);
    if (std::ssize(cells) - std::ranges::count(cells, -1) != within) {
      return std::nullopt;
    }
    for (int& cell : cells) {
      cell = cell < 0 ? cell : problem.meshes[cell].type;
    }
    distinct.insert(std::move(cells));
    if (distinct.size() > most_made_types) {
      return std::nullopt;
    }
  }
  return count_responses(distinct, grid.across);
}

/// Signed weights that were chosen for the short lives in a narrow mesh would be too noisy.
bool needs_narrow_meshes(const model::MeshType& type) {
  return std::ranges::any_of(type.materials, [](const model::Material& material) {
    return material.signed_series && !material.signed_through_core;
  });
}

}  // namespace

std::map<BlockGrid::Key, std::vector<int>> BlockGrid::blocks_of(
    const model::Problem& problem) const {
  std::map<Key, std::vector<int>> blocks;
  auto block = blocks.end();
  for (int index = 0; index < problem.meshes.size(); ++index) {
    const Mesh& mesh = problem.meshes[index];
    const int row = mesh.row - first_row;
    const int column = mesh.column - first_column;
    block =
        blocks.try_emplace(block, {mesh.layer, row / across, column / across}, across * across, -1);
    block->second[(across - 1 - row % across) * across + column % across] = index;
  }
  return blocks;
}

BlockGrid best_block_grid(const model::Problem& problem, double widest) {
  // About the widest assembly. Across more, a face's polynomials could not follow the current.
  constexpr double widest_block_cm = 30;
  constexpr int most_across = 64;
  const model::MeshShape& shape = problem.types.front().shape;
  BlockGrid best;
  if (!shape.is_square() || problem.has_turning_links() ||
      !model::is_thin(shape.pitch, model::least_mesh_size) ||
      std::ranges::any_of(problem.types, needs_narrow_meshes)) {
    return best;
  }
  const Extent rows(problem, &Mesh::row, 1, 3);
  const Extent columns(problem, &Mesh::column, 2, 0);
  const double most = std::min({std::min(widest, widest_block_cm) / shape.pitch + 1e-9,
                                1.0 * most_across, 1.0 * std::max(rows.size(), columns.size())});
  double least_cost = HUGE_VAL;
  for (auto across = static_cast<int>(most); across > 1 && 0.25 / across < least_cost; --across) {
    for (const int first_row : rows.starts(across)) {
      for (const int first_column : columns.starts(across)) {
        const BlockGrid grid{across, first_row, first_column};
        const double cost = responses_for(problem, grid, rows, columns).value_or(HUGE_VAL) / across;
        if (cost < least_cost) {
          least_cost = cost;
          best = grid;
        }
      }
    }
  }
  return best;
}

}  // namespace cometune::meshing
