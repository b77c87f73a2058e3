#include "cometune/tuning/profiles/store.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cometune/base/digest.hpp"
#include "cometune/base/error.hpp"
#include "cometune/base/staged_file.hpp"
#include "cometune/kernels/family/registry.hpp"

namespace cometune::profiles {
namespace {

void list_folder(const std::filesystem::path& folder, bool shipped,
                 std::vector<StoredProfile>& stored) {
  std::vector<std::filesystem::path> paths;
  std::error_code absent;
  for (std::filesystem::directory_iterator entry(folder, absent), end; entry != end;
       entry.increment(absent)) {
    if (entry->path().extension() == ".json") {
      paths.push_back(entry->path());
    }
  }
  std::ranges::sort(paths);
  for (const std::filesystem::path& path : paths) {
    stored.push_back({path, shipped});
    try {
      stored.back().profile = read_profile(path);
    } catch (const std::exception& error) {
      stored.back().problem = error.what();
    }
  }
}

}  // namespace

std::filesystem::path profile_path(const Key& key, const std::filesystem::path& cache) {
  return cache / "profiles" / (key.digest() + ".json");
}

std::filesystem::path profile_path(const Profile& profile, const std::filesystem::path& cache) {
  const Configuration& winner = profile.configuration;
  if (winner.digest.empty()) {
    return profile_path(profile.key, cache);
  }
  const std::uint64_t kernel = Digest().add(winner.kernel).add(winner.digest).number();
  return cache / "profiles" / fmt::format("{}-{:016x}.json", profile.key.digest(), kernel);
}

void check_profile_path(const std::filesystem::path& path, bool force, const Paths& inputs) {
  const Outputs outputs(
      {.command = "tune", .inputs = inputs, .force = force, .recognizes = is_unedited_profile});
  outputs.check({path});
}

void check_profile_path(const Key& key, const std::filesystem::path& cache, bool force,
                        const Paths& inputs) {
  check_profile_path(profile_path(key, cache), force, inputs);
}

std::filesystem::path save_profile(const Profile& profile, const std::filesystem::path& cache,
                                   bool force) {
  std::filesystem::path path = profile_path(profile, cache);
  check_profile_path(path, force);
  write_atomically(path, to_json_text(profile));
  return path;
}

bool holds_faster_profile(const std::filesystem::path& cache, const Profile& profile,
                          const kernels::Registry& registry) {
  try {
    const Profile present = read_profile(profile_path(profile, cache));
    const kernels::Kernel* variant =
        registry.find(present.key.family, present.configuration.kernel);
    const bool is_current =
        !present.configuration.digest.empty() ||
        (variant != nullptr && variant->info().version == present.configuration.version);
    return is_current && present.key.digest() == profile.key.digest() &&
           present.total_ms() < profile.total_ms();
  } catch (const InputError&) {
    return false;  // There is none, or none that could be used.
  }
}

std::vector<StoredProfile> list_profiles(const Context& context) {
  std::vector<StoredProfile> stored;
  list_folder(context.cache / "profiles", false, stored);
  list_folder(context.shipped_profiles, true, stored);
  return stored;
}

}  // namespace cometune::profiles
