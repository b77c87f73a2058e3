#pragma once

#include <string>
#include <vector>

#include "command.hpp"

namespace cometune::cli {

/// Runs `python -m cometune COMMAND WORDS...` with `input` as its standard input, and returns its
/// exit status. The interpreter is the one that pip installed the program for, else
/// $COMETUNE_PYTHON, else that of the environment `venv` beside the program's `bin`, else python3.
int run_python(const std::string& command, const std::vector<std::string>& words,
               const std::string& input = {});

/// A command that scripts/cometune/commands/NAME.py carries out, its options and help included.
class PythonCommand : public Command {
 public:
  explicit PythonCommand(std::string name) : name_(std::move(name)) {}

  void declare(Arguments& arguments) override { arguments.pass_through(words_); }
  int run() override { return run_python(name_, words_); }

 private:
  std::string name_;
  std::vector<std::string> words_;
};

}  // namespace cometune::cli
