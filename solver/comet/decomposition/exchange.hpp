#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "cometune/base/device.hpp"
#include "cometune/ranks/communicator.hpp"

namespace cometune::comet {

/// The bytes that go to one peer. As many come back, to the same place in the other buffer.
struct Swap {
  int rank = 0;
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

/// Carries a rank's cut faces, one set at a time. Work that is queued on the device's default
/// stream between `start` and `finish` overlaps the transfer.
class Exchange {
 public:
  virtual ~Exchange() = default;

  virtual std::string name() const = 0;

  /// Sends what the work queued so far leaves in `outgoing`. Both buffers are in the device's
  /// memory, and are the exchange's until `finish`. The swaps fill them from the start.
  void start(const std::vector<Swap>& swaps, const std::byte* outgoing, std::byte* incoming) {
    const std::size_t bytes = swaps.back().offset + swaps.back().bytes;
    ++count_;
    bytes_sent_ += static_cast<std::int64_t>(bytes);
    send(swaps, outgoing, incoming, bytes);
  }

  /// Work that is queued after this finds the peers' faces in `incoming`.
  virtual void finish() = 0;

  std::int64_t count() const { return count_; }
  std::int64_t bytes_sent() const { return bytes_sent_; }

 private:
  virtual void send(const std::vector<Swap>& swaps, const std::byte* outgoing, std::byte* incoming,
                    std::size_t bytes) = 0;

  std::int64_t count_ = 0;
  std::int64_t bytes_sent_ = 0;
};

/// A GPU's faces pass through the host's memory, so MPI need know nothing of CUDA.
std::unique_ptr<Exchange> make_mpi_exchange(std::shared_ptr<Device> device,
                                            ranks::Communicator& comm);

/// From GPU to GPU. All ranks call this together, each with a GPU of its own.
std::unique_ptr<Exchange> make_nccl_exchange(const DeviceInfo& gpu, ranks::Communicator& comm);

/// Why NCCL cannot be loaded; empty if it can.
std::string why_no_nccl();

}  // namespace cometune::comet
