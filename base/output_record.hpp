#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace cometune {

/// Says which command wrote the file NAME, and what it wrote. It lies beside that file as
/// .NAME.cometune, since a table or a picture has no room for it, and cluster file systems often
/// lack extended attributes. See docs/formats/README.md.
struct OutputRecord {
  std::string command;
  std::string source;  ///< as in Writer
  /// Of the last few contents, the newest first. A record is written before its file, so a job
  /// that is killed in between leaves an earlier one.
  std::vector<std::string> digests;

  bool has(const std::string& digest) const;
  std::string to_json_text() const;
};

/// Beside the file that a link leads to.
std::filesystem::path record_path(const std::filesystem::path& file);

/// Nothing if the file has no record, or one that cannot be read.
std::optional<OutputRecord> read_record(const std::filesystem::path& file);

/// A hash of a file's bytes, or an empty text if they cannot be read.
std::string content_digest(const std::filesystem::path& file);

}  // namespace cometune
