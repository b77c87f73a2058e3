#include "output_options.hpp"

#include <utility>

namespace cometune::cli {

void OutputOptions::declare(Arguments& arguments) {
  arguments.flag("--force", force,
                 "Also replace files that were edited, or that this command did not write");
}

Writer OutputOptions::writer(std::string command, Paths inputs) const {
  return {.command = std::move(command), .inputs = std::move(inputs), .force = force};
}

}  // namespace cometune::cli
