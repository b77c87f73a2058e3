#include "cometune/tuning/profiles/profile.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "cometune/kernels/error.hpp"
#include "cometune/tuning/profiles/digest.hpp"
#include "cometune/tuning/profiles/stored_json.hpp"

namespace cometune::profiles {
namespace {

constexpr std::string_view profile_format = "cometune-profile";
constexpr int profile_version = 1;

}  // namespace

Json start_document(std::string_view format, int version) {
  return {{"format", format}, {"format_version", version}};
}

void require_format(const Json& document, std::string_view format, int version) {
  if (!document.contains("format") || document["format"] != format ||
      !document.contains("format_version") || !document["format_version"].is_number_integer()) {
    throw InputError(fmt::format("it is not a {} file", format));
  }
  if (document["format_version"] > version) {
    throw InputError(fmt::format("it has format version {}, and this Cometune reads up to {}",
                                 document["format_version"].dump(), version));
  }
}

Json read_document(const std::filesystem::path& path, std::string_view format, int version) {
  std::ifstream file(path, std::ios::binary);
  if (!file || std::filesystem::is_directory(path)) {
    throw InputError(file ? "it is a folder" : std::strerror(errno));
  }
  Json document = Json::parse(file, nullptr, false);
  if (document.is_discarded()) {
    throw InputError("it is cut short, or is not JSON");
  }
  require_format(document, format, version);
  return document;
}

std::string to_text(const Json& document, int indent) {
  return document.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

void add_configuration(Json& object, const Configuration& configuration) {
  object["kernel"] = configuration.kernel;
  object["kernel_version"] = configuration.version;
  Json& settings = object["settings"] = Json::object();
  for (const auto& [name, value] : configuration.settings) {
    settings[name] = std::visit([](const auto& held) { return Json(held); }, value);
  }
}

Configuration read_configuration(const Json& object) {
  Configuration configuration{object.at("kernel"), object.at("kernel_version")};
  for (const auto& [name, value] : object.at("settings").items()) {
    configuration.settings[name] = value.is_number_integer() ? KnobValue(value.get<std::int64_t>())
                                                             : KnobValue(value.get<std::string>());
  }
  return configuration;
}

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
  return to_text(document, 2);
}

}  // namespace cometune::profiles
