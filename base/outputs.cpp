#include "cometune/base/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <set>
#include <utility>

#include "cometune/base/output_record.hpp"
#include "cometune/base/threads.hpp"

namespace cometune {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_digests = 8;

/// An empty file, such as mktemp makes, has nothing to lose.
bool is_vacant(const fs::path& file) {
  std::error_code absent;
  return !exists(file, absent) || file_size(file, absent) == 0;
}

}  // namespace

void Outputs::check(const Paths& files) const {
  std::set<fs::path> seen;
  for (const fs::path& file : files) {
    require_plain_destination(file);
    if (is_input(file)) {
      throw InputError(fmt::format("the output would replace {}, an input; give it another name",
                                   file.string()));
    }
    std::error_code unreadable;
    const fs::path place = weakly_canonical(absolute(follow_links(file)), unreadable);
    if (!unreadable && !seen.insert(place).second) {
      throw InputError(
          fmt::format("two outputs would both be {}; give each a name of its own", file.string()));
    }
    if (writer_.force || is_vacant(file)) {
      continue;
    }
    if (const std::string reason = why_not_own(file); !reason.empty()) {
      throw ProtectedFile(fmt::format("{} {}, so it is not replaced", file.string(), reason));
    }
  }
}

void Outputs::claim(const Paths& files) const {
  check(files);
  for (const fs::path& file : files) {
    const StagedFile probe(file);
  }
}

const StagedFile& Outputs::stage(const fs::path& file) {
  return staged_.emplace_back(file).content;
}

void Outputs::commit() {
  std::list<Replacement> replacements = std::exchange(staged_, {});
  side_by_side(static_cast<int>(replacements.size()), [&](int index) {
    Replacement& next = *std::next(replacements.begin(), index);
    next.content.flush();
    next.digest = content_digest(next.content.path());
  });
  for (Replacement& next : replacements) {
    check({next.file});
    next.record.emplace(record_path(next.file));
    next.record->write(record_text(next.file, next.digest));
    next.record->flush();
  }
  for (Replacement& next : replacements) {
    next.record->commit();
  }
  for (Replacement& next : replacements) {
    next.content.commit();
    // Another job that writes this file at the same time may have replaced the record. Mending that
    // may drop the other's digest in turn, so whoever mends it looks again at what is there.
    for (std::size_t turn = 0; turn < most_digests; ++turn) {
      if (const auto record = read_record(next.file); record && record->has(next.digest)) {
        break;
      }
      write_atomically(record_path(next.file), record_text(next.file, next.digest));
      next.digest = content_digest(next.file);
    }
  }
}

void Outputs::write(const fs::path& file, std::string_view content) {
  stage(file).write(content);
  commit();
}

void Outputs::remove(const fs::path& file) const {
  check({file});
  fs::remove(file);
  fs::remove(record_path(file));
}

bool Outputs::owns(const fs::path& file) const {
  std::error_code absent;
  return is_regular_file(file, absent) && !is_input(file) && why_not_own(file).empty();
}

void Outputs::remove_if_stale(const fs::path& file) const {
  const std::optional<OutputRecord> record = read_record(file);
  const bool is_current = record && !writer_.source.empty() && record->source == writer_.source;
  if (!is_current && owns(file)) {
    remove(file);
  }
}

bool Outputs::is_input(const fs::path& file) const {
  return std::ranges::any_of(writer_.inputs, [&](const fs::path& input) {
    std::error_code absent;
    return equivalent(file, input, absent);
  });
}

std::string Outputs::why_not_own(const fs::path& file) const {
  // In this order, since another job writes the record first.
  const std::string digest = content_digest(file);
  const std::optional<OutputRecord> record = read_record(file);
  if (!record) {
    const bool is_recognized = writer_.recognizes && writer_.recognizes(file);
    return is_recognized ? "" : fmt::format("is not known to be as {} wrote it", writer_.command);
  }
  if (!record->has(digest)) {
    return fmt::format("has changed since {} wrote it", record->command);
  }
  if (record->command != writer_.command) {
    return fmt::format("was written by {}, not by {}", record->command, writer_.command);
  }
  return "";
}

std::string Outputs::record_text(const fs::path& file, const std::string& digest) const {
  OutputRecord record{writer_.command, writer_.source, {digest}};
  const std::optional<OutputRecord> earlier = read_record(file);
  if (earlier && earlier->command == writer_.command) {
    std::ranges::remove_copy(earlier->digests, std::back_inserter(record.digests), digest);
    record.digests.resize(std::min(record.digests.size(), most_digests));
  } else if (!earlier && owns(file)) {
    record.digests.push_back(content_digest(file));
  }
  return record.to_json_text();
}

bool holds(const fs::path& file, std::string_view content) {
  std::error_code absent;
  if (file_size(file, absent) != content.size()) {
    return false;
  }
  std::ifstream stream(file, std::ios::binary);
  return std::string(std::istreambuf_iterator<char>(stream), {}) == content;
}

}  // namespace cometune
