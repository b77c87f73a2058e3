#pragma once

#include <optional>
#include <string>

#include "arguments.hpp"
#include "cometune/solver/comet/settings.hpp"

namespace cometune::cli {

/// The options that decide which workloads a solve runs, so that `tune` takes them too.
struct SchemeOptions {
  std::optional<std::string> method;
  std::optional<std::string> precision;
  bool no_symmetry = false;

  void declare(Arguments& arguments);
  bool any() const { return method || precision || no_symmetry; }

  /// Throws InputError.
  comet::Scheme read() const;
};

}  // namespace cometune::cli
