#pragma once

#include "cometune/solver/core/parts/part.hpp"
#include "cometune/solver/core/settings.hpp"
#include "cometune/solver/response/basis.hpp"

namespace cometune::core {

/// The numbers in one mesh type's matrices, and how many values of k they are likely to have.
struct ResponseSize {
  double currents = 0;
  double reactions = 0;
  double nodes = 0;
};

ResponseSize size_of_response(const model::MeshType& type, const response::Basis& basis);

/// The most that one rank of a solve holds at once, in bytes, from the problem's sizes alone.
struct MemoryNeed {
  double library = 0;    ///< in the host's memory
  double operators = 0;  ///< on the device
  double vectors = 0;    ///< on the device
};

MemoryNeed estimate_memory(const Part& part, const Scheme& scheme);

/// Throws OutOfMemory with the need, the room and the remedies. On a CPU both rooms are the same.
void require_room(const MemoryNeed& need, const kernels::DeviceInfo& device, double device_room,
                  double host_room);

}  // namespace cometune::core
