#pragma once

#include <string>
#include <string_view>

/// Whether a build can run with a driver and a card, by the rules of NVIDIA's "CUDA Compatibility".
/// Versions are as CUDA writes them, 13020 for 13.2; a capability is 86 for 8.6.
namespace cometune {

struct GpuBuild {
  std::string_view targets;  ///< machine code and PTX, as in "sm_90 compute_75"
  int toolkit = 0;
};

std::string cuda_version_text(int version);

/// Machine code runs on its own architecture, and on later ones of the same major version.
bool has_machine_code(const GpuBuild& build, int capability);

/// Why the runtime cannot start on this driver, with the remedy; empty if it can.
/// A driver serves every toolkit up to the end of its own major version.
std::string driver_objection(const GpuBuild& build, int driver);

/// Why no kernel could run on this card, with the remedy; empty if they can. Without machine code
/// the driver compiles PTX, which must be for no newer card and from no newer toolkit.
std::string card_objection(const GpuBuild& build, int driver, std::string_view card,
                           int capability);

}  // namespace cometune
