#pragma once

#include "cometune/solver/results/powers.hpp"

namespace cometune::results {

/// The highest power over the mean, of four ways to add up the fissions.
struct Peaking {
  double total = 0;       ///< slices of pins (F_Q)
  double pin_column = 0;  ///< pins over the core's whole height (F_ΔH)
  double assembly = 0;    ///< places in the map over the whole height
  double axial = 0;       ///< slices through the whole core, per unit height of fuel
};

/// Needs at least one pin.
Peaking peaking_of(const model::Problem& problem, const Powers& powers);

}  // namespace cometune::results
