// The back end of a build without CUDA.
#include "cometune/kernels/cuda/backend.hpp"

#include <fmt/core.h>

#include "cometune/kernels/error.hpp"

namespace cometune::kernels::cuda {

std::shared_ptr<Device> open_gpu(int index) {
  throw InputError(fmt::format("cannot use cuda:{}: {}", index, why_no_gpu()));
}

std::vector<DeviceInfo> list_gpus() {
  return {};
}

std::string why_no_gpu() {
  return "this program was built without CUDA";
}

std::vector<const Variant*> variants() {
  return {};
}

}  // namespace cometune::kernels::cuda
