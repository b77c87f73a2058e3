#pragma once

#include "cometune/solver/core/settings.hpp"

namespace cometune::core {

/// The most that a solve holds at once, in bytes, from the problem's sizes alone.
struct MemoryNeed {
  double library = 0;    ///< in the host's memory
  double operators = 0;  ///< on the device
  double vectors = 0;    ///< on the device
};

MemoryNeed estimate_memory(const model::Problem& problem, const Scheme& scheme);

/// Throws OutOfMemory with the need, the room and the remedies. On a CPU both rooms are the same.
void require_room(const MemoryNeed& need, const kernels::DeviceInfo& device, double device_room,
                  double host_room);

}  // namespace cometune::core
