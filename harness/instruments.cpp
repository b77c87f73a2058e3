#include "cometune/harness/instruments.hpp"

namespace cometune::harness {

std::unique_ptr<Instruments> make_instruments(kernels::Device& device) {
  return device.info().kind == kernels::DeviceKind::cuda ? make_gpu_instruments(device)
                                                         : make_cpu_instruments(device);
}

}  // namespace cometune::harness
