#include "cometune/tuning/profiles/configuration_json.hpp"

#include <nlohmann/json.hpp>

namespace cometune::profiles {

void add_configuration(Json& object, const Configuration& configuration) {
  object["kernel"] = configuration.kernel;
  object["kernel_version"] = configuration.version;
  if (!configuration.digest.empty()) {
    object["kernel_digest"] = configuration.digest;
  }
  Json& settings = object["settings"] = Json::object();
  for (const auto& [name, value] : configuration.settings) {
    settings[name] = std::visit([](const auto& held) { return Json(held); }, value);
  }
}

Configuration read_configuration(const Json& object) {
  Configuration configuration{object.at("kernel"), object.at("kernel_version")};
  configuration.digest = object.value("kernel_digest", "");
  for (const auto& [name, value] : object.at("settings").items()) {
    configuration.settings[name] = value.is_number_integer() ? KnobValue(value.get<std::int64_t>())
                                                             : KnobValue(value.get<std::string>());
  }
  return configuration;
}

std::string encode(const Configuration& configuration) {
  Json object;
  add_configuration(object, configuration);
  return object.dump();
}

Configuration decode_configuration(const std::string& text) {
  return read_configuration(Json::parse(text));
}

}  // namespace cometune::profiles
