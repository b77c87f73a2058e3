#pragma once

#include <string>
#include <vector>

#include "cometune/base/device.hpp"
#include "cometune/ranks/communicator.hpp"

namespace cometune::ranks {

/// The ranks that use the same GPU as this one, itself among them; on a CPU, all those of its
/// machine. All ranks call this together.
std::vector<int> sharing_device(Communicator& comm, const DeviceInfo& device);

/// A GPU's UUID. Its index says nothing, since a launcher may show each rank other cards.
std::string identity_of_gpu(int index);

}  // namespace cometune::ranks
