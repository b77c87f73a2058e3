#include "cometune/tuning/profiles/staged_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <fnmatch.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <fstream>
#include <random>
#include <utility>

#include "cometune/kernels/error.hpp"

namespace cometune::profiles {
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

StagedFile::StagedFile(std::filesystem::path destination) : destination_(std::move(destination)) {
  // Renaming would put a file in place of a device such as /dev/null, or of a link.
  std::error_code error;
  if (is_other(status(destination_, error))) {
    throw InputError(destination_.string() + " is a device or a pipe; give the name of a file");
  }
  if (is_directory(destination_, error)) {
    throw InputError(destination_.string() + " is a folder; move it, or write somewhere else");
  }
  if (is_symlink(destination_, error) && exists(destination_, error)) {
    destination_ = canonical(destination_);
  }
  const std::filesystem::path folder = std::filesystem::absolute(destination_).parent_path();
  std::filesystem::create_directories(folder, error);
  if (error) {
    cannot_write(destination_, error.message());
  }
  remove_abandoned(folder);
  // Process numbers repeat between the machines that share a cache, so the name is random.
  std::random_device random;
  temporary_ = folder / fmt::format(".{}.{:08x}{:08x}.partial", destination_.filename().string(),
                                    random(), random());
  write({});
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

}  // namespace cometune::profiles
