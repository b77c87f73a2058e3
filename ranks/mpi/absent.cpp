#include "cometune/base/error.hpp"
#include "cometune/ranks/launch.hpp"

namespace cometune::ranks {

Communicator& start_mpi() {
  throw InputError(
      "this build has no MPI, so it runs on one rank. Start it without mpirun, srun or the mpi "
      "exchange, or install MPI (libopenmpi-dev) and build it again");
}

}  // namespace cometune::ranks
