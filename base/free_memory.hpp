#pragma once

#include <cstddef>
#include <filesystem>

namespace cometune {

/// The bytes of main memory that this process can still fill without being killed: what the machine
/// has available, or less under the limit of a batch job or a container. `root` holds the folders
/// `proc` and `sys`.
std::size_t free_memory(const std::filesystem::path& root = "/");

}  // namespace cometune
