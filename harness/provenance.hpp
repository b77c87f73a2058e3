#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "cometune/base/device.hpp"

namespace cometune::harness {

/// Facts by name.
using Facts = std::map<std::string, std::string>;

/// What a reader needs to repeat a measurement: the device, its software, the build and the
/// command. Each variable of `relevant_environment` is there as "$NAME".
Facts gather_provenance(const DeviceInfo& device, const std::string& command, std::uint64_t seed);

/// The variables that are set and that change the arithmetic or speed of cuBLAS, OpenBLAS or
/// OpenMP.
Facts relevant_environment();

/// The present moment in ISO 8601, such as "2026-01-31T09:30:00Z".
std::string timestamp();

}  // namespace cometune::harness
