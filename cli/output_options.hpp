#pragma once

#include <filesystem>
#include <string>

#include "arguments.hpp"
#include "cometune/tuning/profiles/outputs.hpp"

namespace cometune::cli {

/// --force, which every command takes that may replace a file.
struct OutputOptions {
  bool force = false;

  void declare(Arguments& arguments);

  profiles::Writer writer(std::string command, profiles::Paths inputs) const;
};

}  // namespace cometune::cli
