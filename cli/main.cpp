#include <csignal>
#include <cstdio>
#include <exception>
#include <new>
#include <string>

#include "cometune/base/error.hpp"
#include "cometune/base/outputs.hpp"
#include "cometune/solver/storage/hdf5.hpp"
#include "command.hpp"
#include "launched.hpp"
#include "openblas_restart.hpp"

int main(int argc, char** argv) {
  // A limit on the size of files is then an error of the write, as a full disk is.
  std::signal(SIGXFSZ, SIG_IGN);
  cometune::storage::skip_cleanup_at_exit();
  try {
    cometune::cli::restart_if_openblas_misfits(argv);
    const int status = cometune::cli::run_command(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw cometune::Failure("cannot write to standard output");
    }
    cometune::cli::world().leave();
    return status;
  } catch (const cometune::ProtectedFile& error) {
    return cometune::cli::report_failure(
        std::string(error.what()) + "; move it, write somewhere else, or give --force", 2);
  } catch (const cometune::Error& error) {
    std::string options;
    for (const char* setting : error.settings()) {
      options += std::string(options.empty() ? " (see --" : ", --") + setting;
    }
    const bool is_input = dynamic_cast<const cometune::InputError*>(&error) != nullptr;
    return cometune::cli::report_failure(error.what() + options + (options.empty() ? "" : ")"),
                                         is_input ? 2 : 1);
  } catch (const std::bad_alloc&) {
    return cometune::cli::report_failure(
        "out of memory; raise this job's limit, or make the work smaller", 1);
  } catch (const std::exception& error) {
    return cometune::cli::report_failure(error.what(), 1);
  }
}
