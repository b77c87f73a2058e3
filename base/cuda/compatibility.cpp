#include "cometune/base/cuda/compatibility.hpp"

#include <fmt/format.h>

#include <sstream>

namespace cometune {
namespace {

constexpr int turing = 75;

/// Whether a target with this prefix is for an architecture from `oldest` to `newest`.
bool has_target(const GpuBuild& build, std::string_view prefix, int oldest, int newest) {
  std::istringstream targets{std::string(build.targets)};
  for (std::string target; targets >> target;) {
    if (!target.starts_with(prefix)) {
      continue;
    }
    const int architecture = std::stoi(target.substr(prefix.size()));
    if (architecture >= oldest && architecture <= newest) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::string cuda_version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

bool has_machine_code(const GpuBuild& build, int capability) {
  return has_target(build, "sm_", capability / 10 * 10, capability);
}

std::string driver_objection(const GpuBuild& build, int driver) {
  const int needed = build.toolkit / 1000;
  const int served = driver / 1000;
  if (served >= needed) {
    return {};
  }
  constexpr int oldest_toolkit = 12;
  return fmt::format(
      "the NVIDIA driver is too old: it supports CUDA {}, and Cometune was built with CUDA {}; "
      "update the driver to one for CUDA {} or later{}",
      cuda_version_text(driver), cuda_version_text(build.toolkit), needed,
      served >= oldest_toolkit ? fmt::format(", or rebuild with CUDA {}", served) : "");
}

std::string card_objection(const GpuBuild& build, int driver, std::string_view card,
                           int capability) {
  const std::string named =
      fmt::format("{} (compute capability {}.{})", card, capability / 10, capability % 10);
  if (capability < turing) {
    return fmt::format("{} is too old: Cometune needs 7.5 (Turing) or later", named);
  }
  if (has_machine_code(build, capability)) {
    return {};
  }
  const std::string rebuild =
      fmt::format("rebuild for this card with CMAKE_CUDA_ARCHITECTURES={}", capability);
  if (!has_target(build, "compute_", turing, capability)) {
    return fmt::format("this build has no code for {}, only {}; {}", named, build.targets, rebuild);
  }
  if (driver < build.toolkit) {
    return fmt::format(
        "the NVIDIA driver is too old: it supports CUDA {0}, and for {1} this build has only PTX "
        "from CUDA {2}; update the driver to one for CUDA {2} or later, or {3}",
        cuda_version_text(driver), named, cuda_version_text(build.toolkit), rebuild);
  }
  return {};
}

}  // namespace cometune
