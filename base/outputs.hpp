#pragma once

#include <filesystem>
#include <functional>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cometune/base/error.hpp"
#include "cometune/base/staged_file.hpp"

namespace cometune {

using Paths = std::vector<std::filesystem::path>;

/// A file stands in the way that only a Writer with `force` may replace.
class ProtectedFile : public InputError {
 public:
  using InputError::InputError;
};

/// Who writes, and what it has read.
struct Writer {
  std::string command;
  Paths inputs;
  bool force = false;
  /// Names what the outputs show, if several runs may each add some of them.
  std::string source;
  /// Whether a file without a record is this command's and unedited, as its content shows.
  std::function<bool(const std::filesystem::path&)> recognizes;
};

/// The one rule for output files. A command replaces only what the same command wrote and nobody
/// has edited, as the file's OutputRecord shows. Anything else needs `force`, and an input is never
/// replaced.
///
/// A command claims its files before it starts to work. They are checked again when they are
/// replaced, since they may have changed in the meantime. Each check throws ProtectedFile, or
/// InputError for what `force` cannot allow.
class Outputs {
 public:
  explicit Outputs(Writer writer) : writer_(std::move(writer)) {}

  const Writer& writer() const { return writer_; }

  /// Checks that the files may be replaced, and changes nothing.
  void check(const Paths& files) const;

  /// Checks them, and makes their folders. Throws Failure if nothing can be written there.
  void claim(const Paths& files) const;

  /// Gives a place for the file's new content, which `commit` puts in use.
  const StagedFile& stage(const std::filesystem::path& file);

  /// Replaces all staged files. All that is slow or likely to fail comes before the first.
  void commit();

  /// Stages one file and commits it.
  void write(const std::filesystem::path& file, std::string_view content);

  /// Checks a file, and removes it with its record.
  void remove(const std::filesystem::path& file) const;

  /// Whether this command wrote the file, nobody has edited it, and it is no input.
  bool owns(const std::filesystem::path& file) const;

  /// Removes a file that it owns, unless that shows the writer's own `source`. Leaves any other.
  void remove_if_stale(const std::filesystem::path& file) const;

 private:
  struct Replacement {
    explicit Replacement(const std::filesystem::path& path) : file(path), content(path) {}

    std::filesystem::path file;
    StagedFile content;
    std::optional<StagedFile> record;
    std::string digest;
  };

  bool is_input(const std::filesystem::path& file) const;
  /// Empty if the file is this command's own.
  std::string why_not_own(const std::filesystem::path& file) const;
  std::string record_text(const std::filesystem::path& file, const std::string& digest) const;

  Writer writer_;
  std::list<Replacement> staged_;
};

/// Whether a file has just this content, so that there is nothing to replace.
bool holds(const std::filesystem::path& file, std::string_view content);

}  // namespace cometune
