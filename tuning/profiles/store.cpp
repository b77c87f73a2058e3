#include "cometune/tuning/profiles/store.hpp"

#include <algorithm>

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

void check_profile_path(const Key& key, const std::filesystem::path& cache, bool force,
                        const Paths& inputs) {
  const Outputs outputs(
      {.command = "tune", .inputs = inputs, .force = force, .recognizes = is_unedited_profile});
  outputs.check({profile_path(key, cache)});
}

std::filesystem::path save_profile(const Profile& profile, const std::filesystem::path& cache,
                                   bool force) {
  check_profile_path(profile.key, cache, force);
  std::filesystem::path path = profile_path(profile.key, cache);
  write_atomically(path, to_json_text(profile));
  return path;
}

bool holds_faster_profile(const std::filesystem::path& cache, const Profile& profile,
                          const kernels::Registry& registry) {
  try {
    const Profile present = read_profile(profile_path(profile.key, cache));
    const kernels::Kernel* variant =
        registry.find(present.key.family, present.configuration.kernel);
    const bool is_current =
        variant != nullptr && variant->info().version == present.configuration.version;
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
