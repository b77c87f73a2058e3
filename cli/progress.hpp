#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cometune/base/reporter.hpp"

namespace cometune::cli {

/// Prints a line on standard error, without tearing a progress bar. Of several ranks, only the
/// lead is heard.
void note(std::string_view text);

/// The same, after "warning: ".
void warn(std::string_view text);

/// All that `warn` has said, to be stored with results.
std::vector<std::string> warnings_so_far();

/// A warning that only this rank knows of, and that is heard from any.
void warn_from_this_rank(std::string_view text);

/// Lets the library speak on standard error. On a terminal, its long steps get a bar.
Reporter terminal_reporter();

}  // namespace cometune::cli
