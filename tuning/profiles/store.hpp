#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cometune/base/context.hpp"
#include "cometune/base/outputs.hpp"
#include "cometune/tuning/profiles/profile.hpp"

/// Each profile is a file of its own, named by its key, so jobs that share a cache need no lock.
namespace cometune::profiles {

struct StoredProfile {
  std::filesystem::path path;
  bool shipped = false;
  std::optional<Profile> profile;
  std::string problem;  ///< why the file gave no profile
};

/// Where the profile with this key is, or would be, if its kernel is one of the build.
std::filesystem::path profile_path(const Key& key, const std::filesystem::path& cache);

/// The profile of a user's kernel lies beside that one, which programs without the kernel need.
std::filesystem::path profile_path(const Profile& profile, const std::filesystem::path& cache);

/// Throws as Outputs::check does, unless the file at that path may be replaced. An unedited profile
/// may, whichever command stored it.
void check_profile_path(const std::filesystem::path& path, bool force, const Paths& inputs = {});
void check_profile_path(const Key& key, const std::filesystem::path& cache, bool force,
                        const Paths& inputs = {});

/// Replaces the profile at its path, in one step, and returns its path. Throws Failure, or as
/// check_profile_path does.
std::filesystem::path save_profile(const Profile& profile, const std::filesystem::path& cache,
                                   bool force = false);

/// Whether the cache has a profile at the same path with a shorter recorded time, for a user's
/// kernel or one that this build still has.
bool holds_faster_profile(const std::filesystem::path& cache, const Profile& profile,
                          const kernels::Registry& registry);

/// The cache's profiles and then the shipped ones, each in the order of their names.
std::vector<StoredProfile> list_profiles(const Context& context);

}  // namespace cometune::profiles
