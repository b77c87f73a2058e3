#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cometune/solver/model/problem.hpp"

namespace cometune::meshing {

/// The most distinct meshes that cutting or joining may make across the map.
inline constexpr int most_made_types = 256;

/// A cell of a square grid that is `count` cells wide, numbered row by row from the south-west.
struct GridCell {
  int index = 0;
  int count = 1;

  int column() const { return index % count; }
  int row() const { return index / count; }
  /// From the grid's centre, in cells.
  model::Point centre() const { return {column() - (count - 1) / 2.0, row() - (count - 1) / 2.0}; }
  /// The cell that a motion of the whole grid takes it to.
  int image(model::Motion motion) const;
};

/// One of the equal boxes into which a mesh type is cut.
struct Part {
  int type = 0;  ///< among the parts' types
  int turns = 0;
  std::vector<int> whole_pins;  ///< by its pins, the whole's pin that each is a part of
};

/// The parts of all of a problem's mesh types.
class Parts {
 public:
  /// Each type is cut `across` times along x and y, and along z into parts about as tall as wide.
  /// None if that makes more than `most_types`. Only squares can be cut across.
  static std::optional<Parts> of(const model::Problem& problem, int across, int most_types);

  int across() const { return across_; }
  const std::vector<model::MeshType>& types() const { return types_; }
  int levels(int whole_type) const { return levels_[whole_type]; }

  /// `cell` is in the frame of the whole type.
  const Part& at(int whole_type, int level, int cell) const;

 private:
  void cut_along_z(model::MeshType type);
  bool cut_across(const model::MeshType& whole, int slices, int most_types);
  Part window_of(const model::MeshType& whole, GridCell cell, int level, int slices);

  int across_ = 1;
  std::vector<model::MeshType> types_;
  std::vector<int> levels_;  ///< by whole type
  /// [whole type][level][cell], with only one level unless the whole varies along z.
  std::vector<std::vector<std::vector<Part>>> parts_;
  std::map<std::string, int> numbers_;  ///< of the types, by digest
};

/// The problem's parts, none of them wider than `widest` cm. Of the cuts up to twice as fine as
/// that needs, this is the one with the fewest distinct parts, so it follows the cells of a
/// lattice. None if the parts would be too many, or if meshes that are too wide are not squares
/// that simply lie side by side.
std::optional<Parts> parts_within(const model::Problem& problem, double widest);

}  // namespace cometune::meshing
