#pragma once

#include "cometune/ranks/team.hpp"

namespace cometune::ranks {

/// What mpirun or srun has told this process. Reading it does not start MPI.
struct Launch {
  int rank = 0;
  int size = 1;
  /// It may instead be a lone command from the shell of `srun --pty`, detached from the terminal.
  bool may_be_typed = false;
};

const Launch& launch();

/// Starts MPI, if it has not been, and shares each machine's cores among its ranks. Throws
/// InputError if they cannot work together. A process without a launcher becomes a team of one.
void join();

/// All ranks once they have joined, and until then `alone()`.
Team& world();

/// Whether this rank's threads have cores that no other rank needs.
bool has_own_cores();

}  // namespace cometune::ranks
