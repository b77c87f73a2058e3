#pragma once

#include "cometune/base/stored_json.hpp"
#include "cometune/tuning/profiles/configuration.hpp"

namespace cometune::profiles {

/// Adds, or reads, "kernel", "kernel_version" and "settings".
void add_configuration(Json& object, const Configuration& configuration);
Configuration read_configuration(const Json& object);

/// These two carry one to another process.
std::string encode(const Configuration& configuration);
Configuration decode_configuration(const std::string& text);

}  // namespace cometune::profiles
