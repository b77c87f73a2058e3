#pragma once

#include "cometune/solver/output/powers.hpp"

namespace cometune::output {

/// The highest power over the mean, of three ways to add up the pins.
struct Peaking {
  double pin_column = 0;  ///< pins over the core's whole height (F_ΔH)
  double assembly = 0;    ///< places in the map over the whole height
  double axial = 0;       ///< layers with fuel, per unit height
};

/// Needs at least one pin.
Peaking peaking_of(const model::Problem& problem, const Powers& powers);

}  // namespace cometune::output
