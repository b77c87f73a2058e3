#include <csignal>
#include <cstdio>
#include <exception>
#include <new>

#include "cometune/kernels/error.hpp"
#include "command.hpp"

int main(int argc, char** argv) {
  // A limit on the size of files is then an error of the write, as a full disk is.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const int status = cometune::cli::run_command(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw cometune::Failure("cannot write to standard output");
    }
    return status;
  } catch (const cometune::InputError& error) {
    std::fprintf(stderr, "cometune: %s\n", error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    std::fputs("cometune: out of memory; raise this job's limit, or make the work smaller\n",
               stderr);
    return 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cometune: %s\n", error.what());
    return 1;
  }
}
