#pragma once

#include "cometune/solver/core/crossings.hpp"
#include "cometune/solver/core/iteration.hpp"
#include "cometune/solver/core/tabulated_operator.hpp"

// Telling the fundamental mode from the others, and from mixtures, which converge just as well.

namespace cometune::core {

/// One neutron through every face in every group. It holds a share of the fundamental mode,
/// wherever in the core that lies.
Vector flat_currents(Vectors& vectors, const Part& part, const response::Basis& basis);

struct ModeVerdict {
  bool is_higher_mode = false;
  /// A sweep brings the outskirts nearer to their right share of the power by only this fraction.
  double margin = 1;
  /// How much of the power, at most 1, may belong to another loosely coupled part of the core. The
  /// methods' own estimates miss this.
  double sharing_error = 0;
  /// What that may do to the worst pin: more, where those parts are faint.
  double powers_error = 0;
};

/// Judges a converged mode with these crossings. The fundamental one is positive, and its outskirts
/// have no chain reaction of their own at its k. It may change the k of the sweep.
ModeVerdict judge_mode(Vectors& vectors, const Part& part, TabulatedOperator& sweep,
                       const Mode& mode, const Crossings& crossings);

}  // namespace cometune::core
