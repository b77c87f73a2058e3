#include <cstdio>
#include <exception>

#include "cometune/kernels/error.hpp"
#include "command.hpp"

int main(int argc, char** argv) {
  try {
    const int status = cometune::cli::run_command(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
      throw cometune::Failure("cannot write to standard output");
    }
    return status;
  } catch (const cometune::InputError& error) {
    std::fprintf(stderr, "cometune: %s\n", error.what());
    return 2;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cometune: %s\n", error.what());
    return 1;
  }
}
