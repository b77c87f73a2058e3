#pragma once

#include <cstddef>
#include <memory>

#include "cometune/kernels/device.hpp"
#include "cometune/solver/core/parts/cut.hpp"

namespace cometune::core {

/// Swaps the faces of a cut with its peers. Both buffers are in the device's memory, and hold one
/// peer's faces after another's. Work that is queued between the two calls overlaps the transfer.
class Exchange {
 public:
  virtual ~Exchange() = default;

  /// Sends what the work queued so far leaves in `outgoing`, which stays as it is until `finish`.
  virtual void start(const void* outgoing) = 0;

  /// Work that is queued after this finds the peers' faces in `incoming`.
  virtual void finish(void* incoming) = 0;
};

/// Goes through the host's memory and the team, in the same way for a CPU and a GPU.
std::unique_ptr<Exchange> make_host_exchange(const Cut& cut, std::size_t face_bytes,
                                             kernels::Device& device, ranks::Team& team);

}  // namespace cometune::core
