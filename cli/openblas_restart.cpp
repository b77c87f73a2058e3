#include "openblas_restart.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>

#include "cometune/kernels/cpu/openblas_core.hpp"
#include "cometune/tuning/worker/unbound_thread.hpp"

namespace cometune::cli {

void restart_if_openblas_misfits(char** argv) {
  const std::string core = kernels::cpu::better_openblas_core();
  if (core.empty() || std::getenv("OPENBLAS_CORETYPE") != nullptr) {
    return;
  }
  setenv("OPENBLAS_CORETYPE", core.c_str(), 1);
  const tuning::UnboundThread unbound;
  // By its real path, so that the process keeps its name. If this fails the program goes on with
  // the slow kernels, and `bench` gives no ratio.
  execv(std::filesystem::read_symlink("/proc/self/exe").c_str(), argv);
}

}  // namespace cometune::cli
