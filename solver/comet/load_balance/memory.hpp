#pragma once

#include "cometune/base/context.hpp"
#include "cometune/solver/comet/basis/basis.hpp"
#include "cometune/solver/comet/decomposition/subdomain.hpp"
#include "cometune/solver/comet/operators/scheme.hpp"

namespace cometune::comet {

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

MemoryNeed estimate_memory(const Subdomain& domain, const Scheme& scheme);

/// Throws OutOfMemory with the need, the room and the remedies. On a CPU both rooms are the same.
void require_room(const MemoryNeed& need, const DeviceInfo& device, double device_room,
                  double host_room);

/// The same for a solve's devices and machines, which all ranks ask together. `held` is what an
/// earlier solve still occupies. Returns the need of all that share them with this rank.
MemoryNeed require_memory(const Subdomain& domain, const Context& context, const Scheme& scheme,
                          const MemoryNeed& held = {});

}  // namespace cometune::comet
