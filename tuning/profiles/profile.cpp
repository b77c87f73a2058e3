#include "cometune/tuning/profiles/profile.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "cometune/base/digest.hpp"
#include "cometune/base/error.hpp"
#include "cometune/base/outputs.hpp"
#include "cometune/tuning/profiles/configuration_json.hpp"

namespace cometune::profiles {
namespace {

constexpr std::string_view profile_format = "cometune-profile";
constexpr int profile_version = 1;

Json document_of(const Profile& profile) {
  const Key& key = profile.key;
  Json document = start_document(profile_format, profile_version);
  if (key.family != first_family) {
    document["family"] = key.family;
  }
  document["workload"] = profile.workload;
  document["accuracy"] = name_of(key.accuracy);
  document["device"] = {
      {"name", key.device}, {"instruction_set", key.instruction_set}, {"units", key.units}};
  document["shape"] = {{"digest", key.shape.digest}, {"features", key.shape.features}};
  add_configuration(document, profile.configuration);
  document["objective"] = profile.objective;
  document["median_ms"] = profile.median_ms;
  document["update_ms"] = profile.update_ms;
  document["error"] = profile.error;
  document["provenance"] = profile.provenance;
  return document;
}

}  // namespace

std::string Key::digest() const {
  Digest all;
  all.add(device).add(instruction_set).add(units).add(name_of(accuracy)).add(shape.digest);
  if (family != first_family) {
    all.add(family);
  }
  return fmt::format("{:016x}", all.number());
}

Key key_of(const kernels::Task& task) {
  const DeviceInfo& device = task.device().info();
  kernels::Shape shape = task.family().shape(task);
  const double per_update = task.work().applications_per_update;
  shape.features["updates"] = per_update > 0 ? 0.5 * std::log2(1 + 32 / per_update) : 0;
  return {device.name,     device.instruction_set, device.units,
          task.accuracy(), std::move(shape),       task.family().name()};
}

double Profile::total_ms() const {
  // The inverse of the feature's formula in `key_of`.
  const auto updates = key.shape.features.find("updates");
  const bool changes = updates != key.shape.features.end();
  return median_ms + (changes ? update_ms * (std::exp2(2 * updates->second) - 1) / 32 : 0);
}

double distance(const kernels::Shape& first, const kernels::Shape& second) {
  if (first.features.size() != second.features.size()) {
    return std::numeric_limits<double>::infinity();
  }
  double squares = 0;
  for (const auto& [name, value] : first.features) {
    const auto other = second.features.find(name);
    if (other == second.features.end()) {
      return std::numeric_limits<double>::infinity();
    }
    squares += (value - other->second) * (value - other->second);
  }
  return std::sqrt(squares);
}

Profile read_profile(const std::filesystem::path& path) {
  const Json document = read_document(path, profile_format, profile_version);
  try {
    const Json& device = document.at("device");
    const Json& shape = document.at("shape");
    return {.key = {device.at("name"),
                    device.at("instruction_set"),
                    device.at("units"),
                    kernels::parse_accuracy(document.at("accuracy").get<std::string>()),
                    {shape.at("digest"), shape.at("features")},
                    document.value("family", first_family)},
            .workload = document.at("workload"),
            .configuration = read_configuration(document),
            .objective = document.at("objective"),
            .median_ms = document.at("median_ms"),
            .update_ms = document.at("update_ms"),
            .error = document.at("error"),
            .provenance = document.at("provenance")};
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("it is damaged: {}", error.what()));
  }
}

std::string to_json_text(const Profile& profile) {
  Json document = document_of(profile);
  document["checksum"] = Digest().add(dump_json(document, 2)).hex();
  return dump_json(document, 2);
}

bool is_unedited_profile(const std::filesystem::path& path) {
  try {
    const Profile profile = read_profile(path);
    // The first release wrote no checksum.
    return holds(path, to_json_text(profile)) || holds(path, dump_json(document_of(profile), 2));
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace cometune::profiles
