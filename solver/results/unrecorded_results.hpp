#pragma once

#include <filesystem>
#include <string>

namespace cometune::results {

/// Whether a file in a folder of results is as `command` wrote it in a release that kept no
/// records. Its results.h5 holds the summary's text and the rows of the pins, so the three files
/// vouch for each other.
bool is_unrecorded_result(const std::string& command, const std::filesystem::path& file);

}  // namespace cometune::results
