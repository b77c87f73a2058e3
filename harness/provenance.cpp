#include "cometune/harness/provenance.hpp"

#include <array>
#include <cstdlib>
#include <ctime>

#include "cometune/harness/build_stamp.hpp"
#include "cometune/harness/instruments.hpp"

namespace cometune::harness {

Facts relevant_environment() {
  Facts variables;
  for (const char* name :
       {"NVIDIA_TF32_OVERRIDE", "CUBLAS_EMULATION_STRATEGY", "CUBLAS_EMULATE_SINGLE_PRECISION",
        "CUBLAS_EMULATE_DOUBLE_PRECISION", "CUBLAS_EMULATION_SPECIAL_VALUES_SUPPORT_MASK",
        "CUBLAS_FIXEDPOINT_EMULATION_MANTISSA_BIT_COUNT", "CUBLAS_WORKSPACE_CONFIG",
        "CUDA_LAUNCH_BLOCKING", "CUDA_FORCE_PTX_JIT", "OPENBLAS_CORETYPE", "OPENBLAS_NUM_THREADS",
        "OMP_NUM_THREADS", "OMP_PROC_BIND", "OMP_PLACES", "OMP_WAIT_POLICY"}) {
    if (const char* value = std::getenv(name)) {
      variables[name] = value;
    }
  }
  return variables;
}

Facts gather_provenance(const DeviceInfo& device, const std::string& command, std::uint64_t seed) {
  Facts facts{{"device", device.name},
              {"units", std::to_string(device.units)},
              {"instruction_set", device.instruction_set},
              {"driver", device.driver_version},
              {"cuda", device.runtime_version},
              {"blas", device.blas_version},
              {"version", build_stamp.version},
              {"commit", build_stamp.commit},
              {"flags", build_stamp.flags},
              {"seed", std::to_string(seed)},
              {"command", command},
              {"date", timestamp()}};
  if (device.kind == DeviceKind::cuda) {
    facts["driver_release"] = gpu_driver_release(device.index);
  }
  std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
  for (const auto& [name, value] : relevant_environment()) {
    facts["$" + name] = value;
  }
  return facts;
}

std::string timestamp() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  gmtime_r(&now, &parts);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", &parts);
  return text.data();
}

}  // namespace cometune::harness
