#pragma once

#include <map>
#include <span>
#include <vector>

#include "cometune/solver/model/problem.hpp"

namespace cometune::meshing {

/// Collects the mesh types that square blocks of a problem's meshes make. Blocks that differ by a
/// turn share one.
class BlockTypes {
 public:
  struct Block {
    int type = 0;
    int turns = 0;
    /// By cell and by that cell's pins, the pin that each is in the block.
    std::vector<std::vector<int>> pins;
  };

  /// The problem must outlive this.
  BlockTypes(const model::Problem& problem, int across);

  /// Of these meshes, in the order of GridCell. Void stands where there is −1.
  const Block& block_of(std::span<const int> meshes);

  std::vector<model::MeshType> types;

 private:
  struct Cell {
    int type = 0;  ///< in `cell_types_`
    int turns = 0;

    auto operator<=>(const Cell&) const = default;
  };
  using Cells = std::vector<Cell>;

  /// Each cell has the fewest turns that look the same.
  Cells turned_back(const Cells& cells, int turns) const;
  Block add_block(const Cells& cells);
  model::MeshType make_type(const Cells& cells) const;
  std::vector<model::Symmetry> symmetries_of(const Cells& cells) const;
  std::vector<int> first_pins(const Cells& cells) const;

  const model::Problem& problem_;
  int across_;
  /// In the order of their digests, so that every core turns a block the same way. Void comes last.
  std::vector<model::MeshType> cell_types_;
  std::vector<int> places_;  ///< of the problem's types among those
  std::map<Cells, Block> blocks_;
  std::map<Cells, int> numbers_;  ///< of `types`
};

}  // namespace cometune::meshing
