#include "cometune/solver/comet/response/cache_space.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdlib>
#include <string_view>

#include "cometune/base/error.hpp"

namespace cometune::response {
namespace {

namespace fs = std::filesystem;

constexpr double default_cap_bytes = 10e9;
constexpr double largest_cap_bytes = 1e18;

std::optional<double> read_stated_cap() {
  const char* variable = std::getenv("COMETUNE_CACHE_GB");
  const std::string_view text = variable != nullptr ? variable : "";
  if (text.empty()) {
    return std::nullopt;
  }
  double gigabytes = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), gigabytes);
  if (error != std::errc() || stop != text.end() || !(gigabytes >= 0)) {
    throw InputError(fmt::format(
        "COMETUNE_CACHE_GB is '{}'; set it to a number of gigabytes, such as 0.5 or 40", text));
  }
  return gigabytes;
}

/// Without links. Another job may remove the folder or its files at any moment.
std::vector<fs::path> children_of(const fs::path& folder) {
  std::vector<fs::path> children;
  std::error_code gone;
  for (fs::directory_iterator child(folder, gone), end; child != end; child.increment(gone)) {
    if (!child->is_symlink(gone)) {
      children.push_back(child->path());
    }
  }
  return children;
}

std::int64_t bytes_under(const fs::path& path) {
  std::error_code not_a_file;
  const auto own = static_cast<std::int64_t>(file_size(path, not_a_file));
  std::int64_t bytes = not_a_file ? 0 : own;
  for (const fs::path& child : children_of(path)) {
    bytes += bytes_under(child);
  }
  return bytes;
}

bool is_named(const fs::path& path, const std::string& pattern) {
  return fnmatch(pattern.c_str(), path.filename().c_str(), FNM_EXTMATCH) == 0;
}

bool is_key_folder(const fs::path& path) {
  return path.filename().string().size() == 32 && is_named(path, "+([0-9a-f])");
}

/// The names are those of LibraryCache::path_of, of its SavedSums and of a StagedFile.
std::optional<CacheEntry> entry_at(const fs::path& path) {
  const std::string stem = "+([0-9])?(-k+([-+.e0-9]))";
  const bool finished = is_named(path, stem + ".h5");
  if (!finished && !is_named(path, stem + ".unfinished") &&
      !is_named(path, "." + stem + ".h5.*.partial")) {
    return std::nullopt;
  }
  std::error_code gone;
  const CacheEntry entry{path, bytes_under(path), last_write_time(path, gone), finished};
  return gone ? std::nullopt : std::optional(entry);
}

/// Some file systems, such as Lustre, keep times only to the second.
bool was_used_since(const CacheEntry& entry, fs::file_time_type time) {
  return entry.last_used >= time ||
         entry.last_used == std::chrono::floor<std::chrono::seconds>(time);
}

}  // namespace

std::int64_t total_bytes(const std::vector<CacheEntry>& entries) {
  std::int64_t bytes = 0;
  for (const CacheEntry& entry : entries) {
    bytes += entry.bytes;
  }
  return bytes;
}

void mark_used(const fs::path& file) {
  std::error_code read_only;
  last_write_time(file, fs::file_time_type::clock::now(), read_only);
}

CacheSpace::CacheSpace(const fs::path& cache)
    : folder_(cache / "responses"), stated_gigabytes_(read_stated_cap()) {}

std::vector<CacheEntry> CacheSpace::entries() const {
  std::vector<CacheEntry> entries;
  for (const fs::path& key : children_of(folder_)) {
    if (!is_key_folder(key)) {
      continue;
    }
    for (const fs::path& path : children_of(key)) {
      if (const std::optional<CacheEntry> entry = entry_at(path)) {
        entries.push_back(*entry);
      }
    }
  }
  std::ranges::sort(entries, {}, &CacheEntry::last_used);
  return entries;
}

std::int64_t CacheSpace::cap_bytes() const {
  if (stated_gigabytes_) {
    return static_cast<std::int64_t>(std::min(1e9 * *stated_gigabytes_, largest_cap_bytes));
  }
  // Where there is no folder yet, `available` is the largest number.
  std::error_code absent;
  const auto available = static_cast<double>(space(folder_, absent).available);
  const double room = available + static_cast<double>(total_bytes(entries()));
  return static_cast<std::int64_t>(std::min(default_cap_bytes, room / 2));
}

std::vector<CacheEntry> CacheSpace::shrink_to(std::int64_t bytes) const {
  const std::vector<CacheEntry> stored = entries();
  std::int64_t excess = total_bytes(stored) - bytes;
  std::vector<CacheEntry> removed;
  for (const CacheEntry& entry : stored) {
    const auto spared_since = entry.finished ? started_ : started_ - std::chrono::hours(1);
    if (excess <= 0 || was_used_since(entry, spared_since)) {
      continue;
    }
    std::error_code refused;
    remove_all(entry.path, refused);
    if (!refused) {
      excess -= entry.bytes;
      removed.push_back(entry);
      std::error_code not_empty;
      remove(entry.path.parent_path(), not_empty);
    }
  }
  return removed;
}

void CacheSpace::enforce_cap(const Reporter& reporter) const {
  const std::int64_t cap = cap_bytes();
  if (const std::vector<CacheEntry> removed = shrink_to(cap); !removed.empty()) {
    reporter.say(fmt::format(
        "Removed {:.3g} GB of the least recently used responses, for the cache's cap of {:.3g} GB",
        1e-9 * static_cast<double>(total_bytes(removed)), 1e-9 * static_cast<double>(cap)));
  }
}

}  // namespace cometune::response
