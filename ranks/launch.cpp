#include "cometune/ranks/launch.hpp"

#include <fmt/core.h>
#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "cometune/kernels/error.hpp"
#include "cometune/ranks/mpi/mpi_team.hpp"

namespace cometune::ranks {
namespace {

Team* joined = nullptr;
bool own_cores = true;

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

/// Launchers often bind several ranks to one socket, and OpenMP would give all of it to each.
void share_cores(Team& team) {
  cpu_set_t mine;
  sched_getaffinity(0, sizeof mine, &mine);
  const std::vector<cpu_set_t> masks = team.each(mine);
  const auto sharers = std::ranges::count_if(team.machine(), [&](int rank) {
    cpu_set_t common;
    CPU_AND(&common, &mine, &masks[rank]);
    return CPU_COUNT(&common) > 0;
  });
  const int share = omp_get_num_procs() / static_cast<int>(sharers);
  if (number_in("OMP_NUM_THREADS") == 0) {
    omp_set_num_threads(std::max(share, 1));
    // For the tuner's workers.
    setenv("OMP_NUM_THREADS", std::to_string(omp_get_max_threads()).c_str(), 1);
  }
  own_cores = omp_get_max_threads() <= share;
}

}  // namespace

const Launch& launch() {
  static const Launch found = decide_launch();
  return found;
}

void join() {
  if (joined != nullptr) {
    return;
  }
  if (launch().size != read_launch().size) {
    throw InputError(
        "MPI would wait for the launcher's other ranks, and this process works alone; start it "
        "with mpirun or srun and without COMETUNE_ALONE, or choose another exchange");
  }
  Team& team = start_mpi();
  if (team.size() != launch().size) {
    team.leave();
    throw InputError(fmt::format(
        "{} ranks were started, but MPI joins only {}; use the mpirun of the MPI that Cometune was "
        "built with, or srun --mpi=pmix",
        launch().size, team.size()));
  }
  joined = &team;
  share_cores(team);
}

Team& world() {
  return joined != nullptr ? *joined : alone();
}

bool has_own_cores() {
  return own_cores;
}

}  // namespace cometune::ranks
