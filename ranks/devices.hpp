#pragma once

#include <string>
#include <vector>

#include "cometune/kernels/device.hpp"
#include "cometune/ranks/team.hpp"

namespace cometune::ranks {

/// The ranks that use the same GPU as this one, itself among them; on a CPU, all those of its
/// machine. All ranks call this together.
std::vector<int> sharing_device(Team& team, const kernels::DeviceInfo& device);

/// A GPU's UUID. Its index says nothing, since a launcher may show each rank other cards.
std::string identity_of_gpu(int index);

}  // namespace cometune::ranks
