#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "cometune/base/device.hpp"

// What a library needs in order to share a GPU with its host program. On the CPU, each does
// nothing.
namespace cometune::bindings {

/// While it lives, the device is the thread's current one, and may be allocated on although a graph
/// is being captured. It then leaves the thread as it found it.
class DeviceScope {
 public:
  explicit DeviceScope(const Device& device) : is_gpu_(device.info().kind == DeviceKind::cuda) {
    if (is_gpu_) {
      enter(device.info().index);
    }
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    if (is_gpu_) {
      leave();
    }
  }

 private:
  void enter(int index);
  void leave() const;

  bool is_gpu_;
  std::optional<void*> context_before_;  ///< if it had to be left
  int capture_mode_before_ = 0;
};

/// Opens a device as `open_device` does, but leaves the thread's current GPU as it is.
std::shared_ptr<Device> open_device_aside(const char* name);

/// Calls with equal queues run in order, and so can share a plan.
struct Queue {
  std::uint64_t stream = 0;   ///< CUDA's number for it, which no later stream gets
  std::uint64_t capture = 0;  ///< the same for the graph that it is capturing, or 0

  bool operator==(const Queue&) const = default;
};

Queue queue_of(const Device& device, Stream stream);

/// For a capturing stream: a token that expires with the graph and all its instances. Throws
/// InputError if planning would spoil the capture.
std::weak_ptr<void> token_of_graph(Stream stream);

void wait_for(const Device& device, Stream stream);

}  // namespace cometune::bindings
