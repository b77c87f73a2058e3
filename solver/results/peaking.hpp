#pragma once

#include "cometune/solver/results/powers.hpp"

namespace cometune::results {

/// The two that add up the whole height. Needs at least one pin.
Peaking radial_peaking(const model::Problem& problem, const std::vector<PinPower>& pins,
                       const std::vector<double>& meshes);

}  // namespace cometune::results
