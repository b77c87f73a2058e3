#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "cometune/base/reporter.hpp"

namespace cometune::response {

/// A response in the cache, or what an unfinished one has saved so far.
struct CacheEntry {
  std::filesystem::path path;
  std::int64_t bytes = 0;
  std::filesystem::file_time_type last_used;
  bool finished = true;
};

std::int64_t total_bytes(const std::vector<CacheEntry>& entries);

/// Notes that a stored response was needed now, as its time of modification.
void mark_used(const std::filesystem::path& file);

/// Keeps the responses of a cache under a cap, by evicting the least recently used. It touches
/// only files that are named as responses are, and so never a profile or a journal.
///
/// Other jobs need no lock against it: they hold their responses in memory, can finish reading a
/// file that has been removed, and make a missing one again.
class CacheSpace {
 public:
  /// Throws InputError if $COMETUNE_CACHE_GB is set and is no size.
  explicit CacheSpace(const std::filesystem::path& cache);

  /// The least recently used first.
  std::vector<CacheEntry> entries() const;

  /// $COMETUNE_CACHE_GB, else 10 GB or half of the room that the disk has for responses.
  std::int64_t cap_bytes() const;

  /// Evicts down to this size, and returns what it removed. It spares what any job has used since
  /// this object was made, and the unfinished work of the last hour.
  std::vector<CacheEntry> shrink_to(std::int64_t bytes) const;

  /// Evicts down to the cap, and says so if it had to.
  void enforce_cap(const Reporter& reporter) const;

 private:
  std::filesystem::path folder_;
  std::optional<double> stated_gigabytes_;
  std::filesystem::file_time_type started_ = std::filesystem::file_time_type::clock::now();
};

}  // namespace cometune::response
