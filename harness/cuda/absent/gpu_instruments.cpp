#include "cometune/harness/instruments.hpp"
#include "cometune/kernels/error.hpp"

namespace cometune::harness {

std::unique_ptr<Instruments> make_gpu_instruments(kernels::Device& /*device*/) {
  throw Failure("this build has no CUDA");
}

std::string gpu_driver_release(int /*gpu*/) {
  return {};
}

}  // namespace cometune::harness
