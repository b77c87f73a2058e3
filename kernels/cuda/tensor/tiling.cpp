#include "cometune/kernels/cuda/tensor/tiling.hpp"

#include <algorithm>

#include "cometune/kernels/cuda/rates.hpp"

namespace cometune::kernels::cuda::tensor {
namespace {

/// Tiles that run at once should form a square, so that they share panels in the L2 cache.
constexpr int most_tiles_across = 12;

/// Tiles that have only their rows filled in.
std::vector<Tile> cut_rows(const Group& group, int most_rows) {
  std::vector<Tile> tiles;
  RowPlace place;
  for (std::int64_t left = group.rows(); left > 0; left -= most_rows) {
    while (place.row >= group.row_sizes[place.segment]) {
      place.row -= group.row_sizes[place.segment];
      ++place.segment;
    }
    const auto rows = static_cast<std::int32_t>(std::min<std::int64_t>(left, most_rows));
    tiles.push_back({.first_row = place, .rows = rows});
    place.row += rows;
  }
  return tiles;
}

void cut_group(const Group& group, int index, TileSize size, std::vector<Tile>& tiles) {
  const std::vector<Tile> down = cut_rows(group, size.rows);
  const std::int64_t across = divide_up(group.instances, size.vectors);
  const std::int64_t units = divide_up(group.instances, size.vector_multiple);
  const auto first_instance = [&](std::int64_t position) {
    const std::int64_t unit = position * (units / across) + std::min(position, units % across);
    return std::min(unit * size.vector_multiple, group.instances);
  };

  const std::int64_t bands = divide_up(across, most_tiles_across);
  for (std::int64_t band = 0; band < bands; ++band) {
    for (Tile tile : down) {
      for (auto position = band * across / bands; position < (band + 1) * across / bands;
           ++position) {
        tile.group = index;
        tile.first_instance = first_instance(position);
        tile.instances = static_cast<int>(first_instance(position + 1) - tile.first_instance);
        tiles.push_back(tile);
      }
    }
  }
}

}  // namespace

std::vector<Tile> cut_into_tiles(const Groups& groups, TileSize size) {
  // Long sums go first, so that the launch ends on short ones. Widths stay mixed: narrow tiles wait
  // for memory and wide ones for the tensor cores.
  std::vector<std::pair<std::int64_t, int>> order;
  order.reserve(groups.size());
  for (int index = 0; index < std::ssize(groups); ++index) {
    order.emplace_back(-groups[index]->columns(), index);
  }
  std::ranges::sort(order);

  std::vector<Tile> tiles;
  for (const auto& entry : order) {
    cut_group(*groups[entry.second], entry.second, size, tiles);
  }
  return tiles;
}

}  // namespace cometune::kernels::cuda::tensor
