#include "cometune/ranks/devices.hpp"

namespace cometune::ranks {

std::vector<int> sharing_device(Team& team, const kernels::DeviceInfo& device) {
  const std::string own =
      device.kind == kernels::DeviceKind::cpu ? "" : identity_of_gpu(device.index);
  const std::vector<std::string> identities = team.gather(own);
  std::vector<int> sharers = team.machine();
  std::erase_if(sharers, [&](int rank) { return identities[rank] != own; });
  return sharers;
}

}  // namespace cometune::ranks
