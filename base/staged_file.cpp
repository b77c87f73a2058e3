#include "cometune/base/staged_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <fnmatch.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <fstream>
#include <random>
#include <utility>

#include "cometune/base/error.hpp"

namespace cometune {
namespace {

[[noreturn]] void cannot_write(const std::filesystem::path& path, std::string_view reason) {
  throw Failure(fmt::format("cannot write {}: {}", path.string(), reason));
}

/// A job that is alive writes to its file far more often than once an hour.
void remove_abandoned(const std::filesystem::path& folder) {
  const auto long_ago = std::filesystem::file_time_type::clock::now() - std::chrono::hours(1);
  std::error_code ignored;
  for (std::filesystem::directory_iterator entry(folder, ignored), end; entry != end;
       entry.increment(ignored)) {
    if (fnmatch(".*.????????????????.partial", entry->path().filename().c_str(), 0) == 0 &&
        entry->last_write_time(ignored) < long_ago) {
      std::filesystem::remove(entry->path(), ignored);
    }
  }
}

}  // namespace

std::filesystem::path follow_links(std::filesystem::path path) {
  constexpr int most_links = 40;  // as in Linux
  std::error_code absent;
  for (int link = 0; link < most_links && is_symlink(path, absent); ++link) {
    path = path.parent_path() / read_symlink(path);
  }
  return path;
}

void require_plain_destination(const std::filesystem::path& path) {
  // Renaming would put a file in place of a device such as /dev/null.
  std::error_code absent;
  if (is_other(status(path, absent))) {
    throw InputError(path.string() + " is a device or a pipe; give the name of a file");
  }
  if (equivalent(path, "/dev/stdout", absent)) {
    throw InputError(path.string() + " is also the standard output; give it a file of its own");
  }
  if (is_directory(path, absent)) {
    throw InputError(path.string() + " is a folder; move it, or write somewhere else");
  }
}

StagedFile::StagedFile(std::filesystem::path destination) : destination_(std::move(destination)) {
  require_plain_destination(destination_);
  destination_ = follow_links(destination_);
  const std::filesystem::path folder = std::filesystem::absolute(destination_).parent_path();
  remove_abandoned(folder);
  // Process numbers repeat between the machines that share a cache, so the name is random.
  std::random_device random;
  temporary_ = folder / fmt::format(".{}.{:08x}{:08x}.partial", destination_.filename().string(),
                                    random(), random());
  // A job that evicts responses removes their folders, and may do so while this one is empty.
  constexpr int attempts = 3;
  std::error_code error;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    std::filesystem::create_directories(folder, error);
    if (!error && std::ofstream(temporary_)) {
      return;
    }
    error = error ? error : std::error_code(errno, std::generic_category());
  }
  cannot_write(destination_, error.message());
}

StagedFile::~StagedFile() {
  std::error_code ignored;
  std::filesystem::remove(temporary_, ignored);
}

void StagedFile::write(std::string_view content) const {
  std::ofstream file(temporary_, std::ios::binary);
  file << content;
  file.close();
  if (!file) {
    cannot_write(destination_, std::strerror(errno));
  }
}

void StagedFile::flush() const {
  const int descriptor = open(temporary_.c_str(), O_WRONLY | O_CLOEXEC);
  const bool flushed = descriptor >= 0 && fsync(descriptor) == 0;
  const int reason = errno;
  if (descriptor >= 0) {
    close(descriptor);
  }
  if (!flushed) {
    cannot_write(destination_, std::strerror(reason));
  }
}

void StagedFile::commit() {
  flush();
  std::error_code error;
  std::filesystem::rename(temporary_, destination_, error);
  if (error) {
    cannot_write(destination_, error.message());
  }
}

void write_atomically(const std::filesystem::path& path, std::string_view content) {
  StagedFile file(path);
  file.write(content);
  file.commit();
}

}  // namespace cometune
