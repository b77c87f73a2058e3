#include "cometune/base/device.hpp"

#include <fmt/format.h>

#include <charconv>

#include "cometune/base/cpu_device.hpp"
#include "cometune/base/error.hpp"
#include "cometune/base/gpu.hpp"

namespace cometune {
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
    return open_cpu();
  }
  return open_gpu(name.empty() ? list_gpus().front().index : gpu_index(name));
}

}  // namespace cometune
