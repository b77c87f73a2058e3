#pragma once

#include <filesystem>
#include <string>

namespace cometune {

/// The text of a JSON file that a person may have typed.
struct JsonText {
  /// Throws InputError for bad syntax, a key given twice, or a file past the limits.
  static JsonText read(const std::filesystem::path& path);

  /// "file:line" of the value at a place such as "matrices[2].rows".
  std::string locate(const std::string& place) const;

  std::string file;
  std::string text;
};

/// The text as a JSON string, in quotes.
std::string json_string(const std::string& text);

}  // namespace cometune
