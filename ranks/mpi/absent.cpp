#include "cometune/kernels/error.hpp"
#include "cometune/ranks/mpi/mpi_team.hpp"

namespace cometune::ranks {

Team& start_mpi() {
  throw InputError(
      "this build has no MPI, so it runs on one rank. Start it without mpirun, srun or --exchange "
      "mpi, or install MPI (libopenmpi-dev) and build it again");
}

}  // namespace cometune::ranks
