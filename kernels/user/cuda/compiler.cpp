#include "cometune/kernels/user/cuda/compiler.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include <memory>
#include <sstream>

#include "cometune/base/shared_library.hpp"

/// Only users' sources need NVRTC, so the program must start without it.
#define COMETUNE_NVRTC(function) \
  COMETUNE_LOADED("libnvrtc.so." + std::to_string(CUDART_VERSION / 1000), function)

namespace cometune::kernels::user {
namespace {

/// Later errors mostly follow from the first.
constexpr int most_errors_told = 3;

/// A launch would hand other parameters arbitrary bytes.
constexpr const char* signature_check =
    "\n\n#line 1 \"cometune\"\n"
    "template <class> constexpr bool cometune_takes_batch = false;\n"
    "template <> constexpr bool cometune_takes_batch<void(Batch)> = true;\n"
    "static_assert(cometune_takes_batch<decltype(gemv)>,\n"
    "              \"it must be __global__ void gemv(Batch batch)\");\n";

void check_nvrtc(nvrtcResult status) {
  if (status != NVRTC_SUCCESS) {
    throw Failure(fmt::format("NVRTC failed: {}", COMETUNE_NVRTC(nvrtcGetErrorString)(status)));
  }
}

/// The folder that holds NVRTC's `lib` and CUDA's `include`.
std::filesystem::path find_toolkit() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(COMETUNE_NVRTC(nvrtcVersion)), &library);
  const std::filesystem::path folder = std::filesystem::canonical(library.dli_fname).parent_path();
  // NVRTC opens this part of itself by name, and would miss it outside the loader's path.
  int major = 0;
  int minor = 0;
  check_nvrtc(COMETUNE_NVRTC(nvrtcVersion)(&major, &minor));
  has_library(folder / fmt::format("libnvrtc-builtins.so.{}.{}", major, minor));
  return folder.parent_path();
}

std::vector<std::string> options_for(int compute_capability) {
  static const std::filesystem::path headers = find_toolkit() / "include";
  // The suffix opens the instructions that only this architecture has, such as wgmma.
  return {fmt::format("-arch=sm_{}{}", compute_capability, compute_capability >= 90 ? "a" : ""),
          "-std=c++20", "-w", "-include=cometune-preamble",
          // The digest covers one file, so an edit of a header beside it would go unseen.
          "-no-source-include", "-I" + headers.string(), "-I" + (headers / "cccl").string()};
}

std::string errors_of(nvrtcProgram program) {
  std::size_t size = 0;
  check_nvrtc(COMETUNE_NVRTC(nvrtcGetProgramLogSize)(program, &size));
  std::vector<char> log(size + 1);
  check_nvrtc(COMETUNE_NVRTC(nvrtcGetProgramLog)(program, log.data()));
  std::istringstream lines(log.data());
  std::string errors;
  int count = 0;
  for (std::string line; count < most_errors_told && std::getline(lines, line);) {
    // The other lines quote the source, or count the errors.
    if (line.find("error") != std::string::npos && line.find(": ") != std::string::npos &&
        line[0] != ' ') {
      errors += (count++ == 0 ? "" : "; ") + line;
    }
  }
  return errors.empty() ? log.data() : errors;
}

}  // namespace

Cubin compile(const KernelFile& file, const std::string& preamble, int compute_capability) {
  const std::vector<std::string> options = options_for(compute_capability);
  std::vector<const char*> words;
  words.reserve(options.size());
  for (const std::string& option : options) {
    words.push_back(option.c_str());
  }
  const std::string source = file.source + signature_check;
  const char* header = preamble.c_str();
  const char* header_name = "cometune-preamble";
  nvrtcProgram program = nullptr;
  check_nvrtc(COMETUNE_NVRTC(nvrtcCreateProgram)(&program, source.c_str(), file.path.c_str(), 1,
                                                 &header, &header_name));
  const auto destroy = COMETUNE_NVRTC(nvrtcDestroyProgram);
  const std::unique_ptr<nvrtcProgram, decltype(destroy)> owner(&program, destroy);
  check_nvrtc(COMETUNE_NVRTC(nvrtcAddNameExpression)(program, "gemv"));
  if (COMETUNE_NVRTC(nvrtcCompileProgram)(program, static_cast<int>(words.size()), words.data()) !=
      NVRTC_SUCCESS) {
    throw Failure("it does not compile: " + errors_of(program));
  }

  const char* function = nullptr;
  check_nvrtc(COMETUNE_NVRTC(nvrtcGetLoweredName)(program, "gemv", &function));
  std::size_t size = 0;
  check_nvrtc(COMETUNE_NVRTC(nvrtcGetCUBINSize)(program, &size));
  Cubin cubin{std::string(size, '\0'), function};
  check_nvrtc(COMETUNE_NVRTC(nvrtcGetCUBIN)(program, cubin.code.data()));
  return cubin;
}

}  // namespace cometune::kernels::user
