#include "cometune/harness/instruments.hpp"

namespace cometune::harness {

std::unique_ptr<Instruments> make_instruments(Device& device) {
  return device.info().kind == DeviceKind::cuda ? make_gpu_instruments(device)
                                                : make_cpu_instruments(device);
}

}  // namespace cometune::harness
