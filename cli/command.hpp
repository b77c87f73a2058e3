#pragma once

#include <memory>
#include <string>

#include "arguments.hpp"

namespace cometune::cli {

/// What a command does when mpirun or srun starts several copies.
enum class RankUse {
  none,   ///< it refuses
  all,    ///< they work together
  child,  ///< a rank has started it, and it only inherits that rank's environment
};

/// One command of the program. Its file derives from this class and holds a Registration.
class Command {
 public:
  virtual ~Command() = default;

  virtual void declare(Arguments& arguments) = 0;

  /// Returns the exit status. InputError becomes status 2 and any other exception status 1.
  virtual int run() = 0;

  virtual RankUse rank_use() const { return RankUse::none; }
};

/// Adds a command to the program:
///
///   const Registration registration("info", "Describe this machine", "cometune info --json",
///                                   std::make_unique<Info>());
struct Registration {
  /// A command without a summary is left out of the help.
  Registration(std::string name, std::string summary, std::string example,
               std::unique_ptr<Command> command);
};

/// Reads the command line, runs the command it names and returns the exit status.
int run_command(int argc, char** argv);

/// The command line as it could be typed again.
const std::string& command_line();

}  // namespace cometune::cli
