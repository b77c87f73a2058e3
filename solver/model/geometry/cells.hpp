#pragma once

#include <map>
#include <string>
#include <vector>

#include "cometune/solver/model/entry.hpp"
#include "cometune/solver/model/geometry/surface.hpp"

namespace cometune::model {

/// A region of constructive solid geometry, with complements already pushed down to the surfaces.
struct Expression {
  enum class Kind { negative_side, positive_side, all, any };
  Kind kind = Kind::all;  ///< `all` of no terms is everywhere
  Surface surface;
  std::vector<Expression> terms;

  bool is_side() const { return kind == Kind::negative_side || kind == Kind::positive_side; }
  bool contains(Point point) const;  ///< for a region that does not vary along z
  int sides() const;                 ///< of surfaces, in all its terms
  bool has_quadrics() const;
  /// Of one that `is_side`.
  Expression other_side() const {
    return {kind == Kind::negative_side ? Kind::positive_side : Kind::negative_side, surface};
  }
};

/// Sorts the terms by their geometry, and returns a key that does not depend on names or order.
std::string canonicalise(Expression& expression);

/// Reads "-a +b | ~(c d)": a space is intersection, | is union and ~ is complement.
Expression read_region(const Entry& region, const std::map<std::string, Surface>& surfaces);

}  // namespace cometune::model
