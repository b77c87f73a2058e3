#pragma once

#include <filesystem>
#include <string_view>

namespace cometune {

/// A file that is written under a temporary name and then takes its real name in one step, so
/// that readers see the old file or the whole new one. Left uncommitted, it is removed; what a
/// killed job left is removed by a later writer in that folder.
class StagedFile {
 public:
  /// Creates the destination's folder if need be. Throws Failure if nothing can be written there,
  /// and InputError for a folder, a device or a pipe. A link is followed.
  explicit StagedFile(std::filesystem::path destination);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  /// Where to write.
  const std::filesystem::path& path() const { return temporary_; }

  /// Writes the whole content. Throws Failure.
  void write(std::string_view content) const;

  /// Puts the file on the disk, which may only now turn out to be full. Throws Failure.
  void flush() const;

  /// Flushes the file and renames it. Throws Failure.
  void commit();

 private:
  std::filesystem::path destination_;
  std::filesystem::path temporary_;
};

/// Where a write to this path ends up, whether or not there is a file yet.
std::filesystem::path follow_links(std::filesystem::path path);

/// Throws InputError for a folder, a device or a pipe.
void require_plain_destination(const std::filesystem::path& path);

/// Replaces a file's content in one step. It is for the cache; a user's files go through Outputs.
void write_atomically(const std::filesystem::path& path, std::string_view content);

}  // namespace cometune
