#pragma once

#include "cometune/solver/model/problem.hpp"
#include "cometune/solver/results/rates.hpp"

namespace cometune::meshing {

/// Along a direction in which nothing varies and nothing leaks, the size of the meshes is
/// arbitrary. A thin one would only be crossed thousands of times in a neutron's life, so the
/// solver works on a longer one, with the same k and powers.
class Stretch {
 public:
  explicit Stretch(const model::Problem& problem);

  bool changes_anything() const { return across_ != 1 || along_ != 1; }

  model::Problem applied_to(model::Problem problem) const;

  /// The rates of the stretched problem, as they are in the given one, which has that `shape`.
  results::Rates undone(results::Rates rates, const model::MeshShape& shape) const;

 private:
  double across_ = 1;  ///< multiplies the pitch
  double along_ = 1;   ///< multiplies the height
};

}  // namespace cometune::meshing
