#include "cometune/ranks/devices.hpp"

namespace cometune::ranks {

std::vector<int> sharing_device(Communicator& comm, const DeviceInfo& device) {
  const std::string own = device.kind == DeviceKind::cpu ? "" : identity_of_gpu(device.index);
  const std::vector<std::string> identities = comm.gather(own);
  std::vector<int> sharers = comm.machine();
  std::erase_if(sharers, [&](int rank) { return identities[rank] != own; });
  return sharers;
}

}  // namespace cometune::ranks
