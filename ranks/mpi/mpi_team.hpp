#pragma once

#include "cometune/ranks/team.hpp"

namespace cometune::ranks {

/// Initialises MPI. Throws InputError in a build without it.
Team& start_mpi();

}  // namespace cometune::ranks
