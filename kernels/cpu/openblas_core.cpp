#include "cometune/kernels/cpu/openblas_core.hpp"

#include <cblas.h>
#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <initializer_list>

#include "cometune/base/cpu_device.hpp"

namespace cometune::kernels::cpu {
namespace {

/// A build for one processor spells its core in capitals.
bool loaded_core_is_among(std::initializer_list<const char*> cores) {
  return std::ranges::any_of(
      cores, [](const char* core) { return strcasecmp(core, openblas_get_corename()) == 0; });
}

}  // namespace

std::string better_openblas_core() {
  const InstructionSet widest = widest_instruction_set();
  if (widest == InstructionSet::portable ||
      loaded_core_is_among({"SkylakeX", "Cooperlake", "SapphireRapids"})) {
    return "";
  }
  if (widest == InstructionSet::avx512) {
    return "SkylakeX";
  }
  return loaded_core_is_among({"Haswell", "Zen", "Excavator"}) ? "" : "Haswell";
}

std::string blas_handicap(const DeviceInfo& device) {
  const std::string better = better_openblas_core();
  if (device.kind != DeviceKind::cpu || better.empty()) {
    return "";
  }
  return fmt::format(
      "OpenBLAS runs its {} core, which lacks this processor's {}; a fair ratio needs its {} core",
      openblas_get_corename(), device.instruction_set, better);
}

}  // namespace cometune::kernels::cpu
