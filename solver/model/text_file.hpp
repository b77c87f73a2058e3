#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace cometune::model {

/// The text of a UTF-8 or UTF-16 file, without what editors and word processors add: a byte-order
/// mark, carriage returns, no-break spaces and blanks at the ends of lines.
std::string read_text_file(const std::filesystem::path& file);

/// The same of bytes that stand for that file.
std::string plain_text(std::string bytes, const std::filesystem::path& file);

bool is_utf8(std::string_view text);

}  // namespace cometune::model
