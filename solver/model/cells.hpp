#pragma once

#include <map>
#include <string>
#include <vector>

#include "cometune/solver/model/entry.hpp"
#include "cometune/solver/model/mesh_shape.hpp"

namespace cometune::model {

/// A cylinder along z around `point` if it has a radius; else the plane through `point` whose
/// positive side `normal`, of length 1, points to.
struct Surface {
  Point point;
  Point normal;
  double radius = 0;
};

/// A region of constructive solid geometry, with complements already pushed down to the surfaces.
struct Expression {
  enum class Kind { negative_side, positive_side, all, any };
  Kind kind = Kind::all;  ///< `all` of no terms is everywhere
  Surface surface;
  std::vector<Expression> terms;

  bool is_side() const { return kind == Kind::negative_side || kind == Kind::positive_side; }
  bool contains(Point point) const;
  int sides() const;  ///< of surfaces, in all its terms
};

/// Sorts the terms by their geometry, and returns a key that does not depend on names or order.
std::string canonicalise(Expression& expression);

std::map<std::string, Surface> read_surfaces(const Entry& surfaces);

/// Reads "-a +b | ~(c d)": a space is intersection, | is union and ~ is complement.
Expression read_region(const Entry& region, const std::map<std::string, Surface>& surfaces);

}  // namespace cometune::model
