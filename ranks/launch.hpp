#pragma once

#include "cometune/ranks/communicator.hpp"

namespace cometune::ranks {

/// What mpirun or srun has told this process. Reading it does not start MPI.
struct Launch {
  int rank = 0;
  int size = 1;
  /// It may instead be a lone command from the shell of `srun --pty`, detached from the terminal.
  bool may_be_typed = false;
};

const Launch& launch();

/// Starts MPI, once in a process. Throws InputError if the ranks cannot work together. A process
/// without a launcher becomes a job of one.
Communicator& join();

/// This rank's share of the cores that it may run on; 0 if there are fewer of those than ranks.
/// Launchers often bind several ranks to one socket. All ranks call this together.
int share_of_cores(Communicator& comm);

/// The part of `join` that a build without MPI lacks.
Communicator& start_mpi();

}  // namespace cometune::ranks
