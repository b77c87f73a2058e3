#pragma once

#include <filesystem>
#include <string>

#include "cometune/kernels/workload.hpp"

namespace cometune::kernels {

inline constexpr int workload_format_version = 1;

/// Reads and validates a JSON workload file. Throws InputError naming the file, place and remedy.
Workload read_workload(const std::filesystem::path& path);

/// The content of a workload file that reads back as this workload, which must be valid.
std::string workload_to_json(const Workload& workload);

}  // namespace cometune::kernels
