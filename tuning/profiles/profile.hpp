#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "cometune/kernels/family/family.hpp"
#include "cometune/tuning/profiles/configuration.hpp"

namespace cometune::profiles {

/// Files and digests leave this family's name out, since the first release had no other.
inline constexpr const char* first_family = "gemv";

/// What a profile is for.
struct Key {
  std::string device;
  std::string instruction_set;
  int units = 0;
  kernels::Accuracy accuracy = kernels::Accuracy::fp32;
  kernels::Shape shape;
  std::string family = first_family;

  /// Names the profile's file.
  std::string digest() const;
};

Key key_of(const kernels::Task& task);

/// Roughly the number of doublings between two shapes; infinite if their features differ in kind.
double distance(const kernels::Shape& first, const kernels::Shape& second);

/// The verified winner of one tune.
struct Profile {
  Key key;
  std::string workload;  ///< its name when it was tuned; only ever shown
  Configuration configuration;
  std::string objective = "time";
  double median_ms = 0;
  double update_ms = 0;
  double error = 0;
  std::map<std::string, std::string> provenance;

  /// An application and its share of an update.
  double total_ms() const;
};

/// Throws InputError, saying what is wrong with the file but not naming it.
Profile read_profile(const std::filesystem::path& path);

/// The content of its file.
std::string to_json_text(const Profile& profile);

/// Whether a file is a profile, as it was written. A profile has a checksum and no OutputRecord,
/// since many jobs may replace it at once.
bool is_unedited_profile(const std::filesystem::path& path);

}  // namespace cometune::profiles
