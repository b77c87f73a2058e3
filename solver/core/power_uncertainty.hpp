#pragma once

#include "cometune/solver/core/corrector.hpp"
#include "cometune/solver/core/operators.hpp"

namespace cometune::core {

/// The noise that the responses' sampling leaves in the powers. Each batch's deviation is applied
/// to every mesh of its type at once, and followed through the whole core to first order: it
/// changes the fissions per incoming neutron, and it tilts the currents.
PowerNoise power_noise(Vectors& vectors, const Part& part, const Responses& responses,
                       Operators& operators, Corrector& corrector, const Mode& mode);

}  // namespace cometune::core
