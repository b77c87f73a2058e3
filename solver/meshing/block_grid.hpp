#pragma once

#include <array>
#include <map>
#include <vector>

#include "cometune/solver/model/problem.hpp"

namespace cometune::meshing {

/// Square blocks of `across` × `across` cells, laid over a problem's map. Those at a vacuum
/// boundary may reach beyond it.
struct BlockGrid {
  /// A layer, a row and a column of blocks.
  using Key = std::array<int, 3>;

  int across = 1;
  int first_row = 0;  ///< of the map, where the first block begins
  int first_column = 0;

  /// By block, its meshes in the order of GridCell, with −1 where there is none.
  std::map<Key, std::vector<int>> blocks_of(const model::Problem& problem) const;
};

/// The blocks of at most `widest` cm that need the fewest responses for their width, since each
/// face adds error and noise. So in a map of single pins
/// they are the assemblies. Their `across` is 1 if the meshes are wide enough, or no blocks fit.
BlockGrid best_block_grid(const model::Problem& problem, double widest);

}  // namespace cometune::meshing
