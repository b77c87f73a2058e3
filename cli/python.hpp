#pragma once

#include <string>
#include <vector>

namespace cometune::cli {

/// Runs `python -m cometune COMMAND WORDS...` with `input` as its standard input, and returns its
/// exit status. The interpreter is the one that pip installed the program for, else
/// $COMETUNE_PYTHON, else that of the environment `venv` beside the program's `bin`, else python3.
int run_python(const std::string& command, const std::vector<std::string>& words,
               const std::string& input = {});

}  // namespace cometune::cli
