#include "cometune/base/cuda/check.hpp"
#include "cometune/ranks/devices.hpp"

namespace cometune::ranks {

std::string identity_of_gpu(int index) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index), "identifying the GPU");
  return {properties.uuid.bytes, sizeof properties.uuid.bytes};
}

}  // namespace cometune::ranks
