#include "cometune/kernels/device.hpp"

#include <fmt/core.h>

#include <charconv>

#include "cometune/kernels/cpu/cpu_device.hpp"
#include "cometune/kernels/cuda/backend.hpp"
#include "cometune/kernels/error.hpp"

namespace cometune::kernels {
namespace {

int gpu_index(std::string_view name) {
  if (name == "cuda") {
    return 0;
  }
  constexpr std::string_view prefix = "cuda:";
  if (name.starts_with(prefix)) {
    int index = 0;
    const char* end = name.data() + name.size();
    const auto [stop, error] = std::from_chars(name.data() + prefix.size(), end, index);
    if (error == std::errc{} && stop == end && index >= 0) {
      return index;
    }
  }
  throw InputError(fmt::format("'{}' is not a device; use cpu, cuda or cuda:N", name));
}

}  // namespace

std::shared_ptr<Device> open_device(std::string_view name) {
  if (name == "cpu" || (name.empty() && list_gpus().empty())) {
    return cpu::open_cpu();
  }
  return cuda::open_gpu(name.empty() ? list_gpus().front().index : gpu_index(name));
}

std::vector<DeviceInfo> list_gpus() {
  return cuda::list_gpus();
}

std::string why_no_gpu() {
  return cuda::why_no_gpu();
}

}  // namespace cometune::kernels
