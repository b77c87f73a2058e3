#include "cometune/base/error.hpp"
#include "cometune/harness/instruments.hpp"

namespace cometune::harness {

std::unique_ptr<Instruments> make_gpu_instruments(Device& /*device*/) {
  throw Failure("this build has no CUDA");
}

std::string gpu_driver_release(int /*gpu*/) {
  return {};
}

}  // namespace cometune::harness
