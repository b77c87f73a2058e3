#pragma once

#include <optional>
#include <vector>

#include "cometune/solver/model/geometry/cell_search.hpp"

// Finds overlaps and holes among a universe's cells: exactly where they are the same at every
// height, and otherwise in the sections of `telling_heights`.

namespace cometune::model {

/// The part of `whole` in a cell's shadow over some heights.
Region part_in(const Region& whole, const PlacedCell& cell, Heights heights);

std::optional<Triple> point_in_both(const Region& whole, const PlacedCell& first,
                                    const PlacedCell& second);

/// What some cells leave of a region. It refers to both.
class Remainder {
 public:
  Remainder(const std::vector<PlacedCell>& cells, const Region& whole);

  /// Its section at one height, which refers to this.
  Region at(double z) const;

  /// A point in it, unless it is empty.
  std::optional<Triple> sample() const;

 private:
  const std::vector<PlacedCell>& cells_;
  const Region& whole_;
  std::vector<Branch> search_;
  int start_;
};

}  // namespace cometune::model
