// The back end of a build without CUDA.
#include <fmt/format.h>

#include "cometune/base/error.hpp"
#include "cometune/base/gpu.hpp"

namespace cometune {

std::shared_ptr<Device> open_gpu(int index) {
  throw InputError(fmt::format("cannot use cuda:{}: {}", index, why_no_gpu()));
}

std::vector<DeviceInfo> list_gpus() {
  return {};
}

std::string why_no_gpu() {
  return "this program was built without CUDA";
}

}  // namespace cometune
