#pragma once

#include <filesystem>

/// The build folder, an installed tree and pip's environment all have `bin` and `share/cometune`.
namespace cometune {

/// The folder that holds the running program's `bin`.
std::filesystem::path program_prefix();

/// Holds `datasets`, `profiles` and, unless pip installed the package, `python`.
std::filesystem::path data_folder(const std::filesystem::path& prefix = program_prefix());

}  // namespace cometune
