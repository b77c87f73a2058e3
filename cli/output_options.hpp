#pragma once

#include <string>

#include "arguments.hpp"
#include "cometune/base/outputs.hpp"

namespace cometune::cli {

/// --force, which every command takes that may replace a file.
struct OutputOptions {
  bool force = false;

  void declare(Arguments& arguments);

  Writer writer(std::string command, Paths inputs) const;
};

}  // namespace cometune::cli
