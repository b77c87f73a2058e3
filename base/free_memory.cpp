#include "cometune/base/free_memory.hpp"

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

namespace cometune {
namespace {

/// How one version of Linux's control groups shows their memory.
struct CgroupFiles {
  std::string controller;  ///< as it stands in /proc/self/cgroup, between its colons
  std::string mount;
  std::string limit;
  std::string usage;
  std::string prefix;  ///< of the statistics that include the groups below
};

/// The number after the word `key`, or without a key the file's first. A limit of "max" is none.
std::optional<double> number_in(const std::filesystem::path& file, const std::string& key = "") {
  std::ifstream stream(file);
  std::string word;
  while (word != key && stream >> word) {
  }
  double number = 0;
  return stream >> number ? std::optional(number) : std::nullopt;
}

double room_in_group(const std::filesystem::path& group, const CgroupFiles& files) {
  const std::optional<double> limit = number_in(group / files.limit);
  if (!limit) {
    return std::numeric_limits<double>::infinity();
  }
  // The usage counts cached files, which give way before anything is killed.
  double room = *limit - number_in(group / files.usage).value_or(0);
  for (const char* cached : {"active_file", "inactive_file"}) {
    room += number_in(group / "memory.stat", files.prefix + cached).value_or(0);
  }
  return std::max(room, 0.0);
}

}  // namespace

std::size_t free_memory(const std::filesystem::path& root) {
  const CgroupFiles versions[] = {{":memory:", "sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                   "memory.usage_in_bytes", "total_"},
                                  {"::", "sys/fs/cgroup", "memory.max", "memory.current", ""}};
  double room = 1024 * number_in(root / "proc/meminfo", "MemAvailable:").value_or(0);
  std::ifstream memberships(root / "proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    line.erase(0, line.find(':'));
    for (const CgroupFiles& files : versions) {
      if (!line.starts_with(files.controller)) {
        continue;
      }
      // Slurm limits a group above the task's own, and a container sees its own as the topmost.
      std::filesystem::path group = root / files.mount;
      for (const std::filesystem::path& name :
           std::filesystem::path(line.substr(files.controller.size()))) {
        group /= name.relative_path();
        room = std::min(room, room_in_group(group, files));
      }
    }
  }
  return static_cast<std::size_t>(room);
}

}  // namespace cometune
