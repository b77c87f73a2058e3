#include "cometune/tuning/profiles/profile.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cometune/kernels/error.hpp"
#include "cometune/tuning/profiles/digest.hpp"
#include "cometune/tuning/profiles/outputs.hpp"
#include "cometune/tuning/profiles/stored_json.hpp"

namespace cometune::profiles {
namespace {

constexpr std::string_view profile_format = "cometune-profile";
constexpr int profile_version = 1;

Json document_of(const Profile& profile) {
  const Key& key = profile.key;
  Json document = start_document(profile_format, profile_version);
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
  return fmt::format("{:016x}", all.number());
}

Key key_of(const kernels::Request& request) {
  const kernels::DeviceInfo& device = request.device().info();
  return {device.name, device.instruction_set, device.units, request.accuracy(),
          shape_of(request.workload())};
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
                    {shape.at("digest"), shape.at("features")}},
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
  document["checksum"] = Digest().add(to_text(document, 2)).hex();
  return to_text(document, 2);
}

bool is_unedited_profile(const std::filesystem::path& path) {
  try {
    const Profile profile = read_profile(path);
    // The first release wrote no checksum.
    return holds(path, to_json_text(profile)) || holds(path, to_text(document_of(profile), 2));
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace cometune::profiles
