#pragma once

#include "cometune/solver/comet/eigen/iteration.hpp"
#include "cometune/solver/comet/operators/crossings.hpp"
#include "cometune/solver/comet/operators/tabulated_operator.hpp"

// Telling the fundamental mode from the others, and from mixtures, which converge just as well.

namespace cometune::comet {

/// One neutron through every face in every group. It holds a share of the fundamental mode,
/// wherever in the core that lies.
Vector flat_currents(Vectors& vectors, const Subdomain& domain, const response::Basis& basis);

struct ModeVerdict {
  bool is_higher_mode = false;
  /// A sweep brings the weak region nearer to its right share of the power by only this fraction.
  double margin = 1;
  double imbalance = 0;   ///< as in WeakRegion
  double brightness = 1;  ///< as in WeakRegion
};

/// Judges a converged mode with these crossings. The fundamental one is positive, and its weak
/// region has no chain reaction of its own at its k. It may change the k of the sweep.
ModeVerdict judge_mode(Vectors& vectors, const Subdomain& domain, TabulatedOperator& sweep,
                       const Mode& mode, const Crossings& crossings);

}  // namespace cometune::comet
