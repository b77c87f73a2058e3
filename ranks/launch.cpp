#include "cometune/ranks/launch.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "cometune/base/error.hpp"

namespace cometune::ranks {
namespace {

int number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text == nullptr ? 0 : static_cast<int>(std::strtol(text, nullptr, 10));
}

Launch read_launch() {
  // An mpirun inside a Slurm job counts its ranks, while Slurm counts mpirun's daemons.
  if (const int size = number_in("OMPI_COMM_WORLD_SIZE"); size > 0) {
    return {number_in("OMPI_COMM_WORLD_RANK"), size};
  }
  Launch found;
  if (const int size = number_in("PMI_SIZE"); size > 0) {
    found = {number_in("PMI_RANK"), size};
  } else if (const int tasks = number_in("SLURM_STEP_NUM_TASKS"); tasks > 0) {
    found = {number_in("SLURM_PROCID"), tasks};
  }
  const bool is_from_mpich = number_in("MPI_LOCALNRANKS") > 0;
  const bool is_the_task = number_in("SLURM_TASK_PID") == getpid();
  found.may_be_typed =
      number_in("SLURM_PTY_PORT") != 0 && found.rank == 0 && !is_from_mpich && !is_the_task;
  return found;
}

bool has_terminal() {
  return std::ifstream("/dev/tty").is_open();
}

/// The shell of `srun --pty` is task 0 of its step, and a command typed there inherits the step's
/// variables though it runs only once. A step started from that shell inherits SLURM_PTY_PORT in
/// turn, but not the terminal, since slurmstepd starts its tasks.
Launch decide_launch() {
  const Launch told = read_launch();
  const bool is_typed = told.may_be_typed && has_terminal();
  return is_typed || number_in("COMETUNE_ALONE") != 0 ? Launch() : told;
}

}  // namespace

const Launch& launch() {
  static const Launch found = decide_launch();
  return found;
}

Communicator& join() {
  if (launch().size != read_launch().size) {
    throw InputError(
        "MPI would wait for the launcher's other ranks, and this process works alone; start it "
        "with mpirun or srun and without COMETUNE_ALONE, or choose another exchange");
  }
  Communicator& comm = start_mpi();
  if (comm.size() != launch().size) {
    comm.leave();
    throw InputError(fmt::format(
        "{} ranks were started, but MPI joins only {}; use the mpirun of the MPI that Cometune was "
        "built with, or srun --mpi=pmix",
        launch().size, comm.size()));
  }
  return comm;
}

int share_of_cores(Communicator& comm) {
  cpu_set_t mine;
  sched_getaffinity(0, sizeof mine, &mine);
  const std::vector<cpu_set_t> masks = comm.each(mine);
  const auto sharers = std::ranges::count_if(comm.machine(), [&](int rank) {
    cpu_set_t common;
    CPU_AND(&common, &mine, &masks[rank]);
    return CPU_COUNT(&common) > 0;
  });
  return omp_get_num_procs() / static_cast<int>(sharers);
}

}  // namespace cometune::ranks
