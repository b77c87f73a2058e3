#pragma once

#include <filesystem>
#include <string>

#include "cometune/kernels/workload.hpp"

namespace cometune::kernels {

inline constexpr int workload_format_version = 1;

inline constexpr std::array<std::string_view, 2> layout_names{"column-major", "row-major"};
inline constexpr std::array<std::string_view, 2> addressing_names{"offsets", "pointers"};

/// With `kept`, a file that has only matrices with `vectors` gives batches in place of lists. It
/// always does if it has pointers, or numbers that are not `real`.
enum class Batches { listed, kept };

/// Reads and validates a JSON workload file. Throws InputError naming the file, place and remedy.
Workload read_workload(const std::filesystem::path& path, Batches batches = Batches::listed);

/// The content of a workload file that reads back as this workload, which must be valid.
std::string workload_to_json(const Workload& workload);

}  // namespace cometune::kernels
