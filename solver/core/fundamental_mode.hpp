#pragma once

#include "cometune/solver/core/iteration.hpp"
#include "cometune/solver/core/operators.hpp"

// Telling the fundamental mode from the others, which converge just as well.

namespace cometune::core {

/// One neutron through every face in every group. It holds a share of the fundamental mode,
/// wherever in the core that lies.
Vector flat_currents(Vectors& vectors, const Part& part, const response::Basis& basis);

/// Whether a converged mode, with these rates, is the fundamental one: positive where it is bright,
/// and with no chain reaction at its k in the meshes where it is too faint to show a sign. Fuel
/// behind a shield is faint in a mode of the other fuel, however high its own k.
/// It may change the k of both sweeps.
bool is_fundamental(Vectors& vectors, const Part& part, Operators& operators, KLimits limits,
                    const Mode& mode, const Rates& rates);

}  // namespace cometune::core
