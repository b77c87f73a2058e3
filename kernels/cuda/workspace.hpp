#pragma once

#include <cstddef>
#include <vector>

#include "cometune/base/device.hpp"
#include "cometune/kernels/family/accuracy.hpp"

namespace cometune::kernels::cuda {

/// Owns all of one plan's device memory, which lives as long as the plan. Arrays honour the
/// `memory` knob, are aligned to 256 bytes, and count towards Plan::bytes. An empty one is null.
class Workspace {
 public:
  Workspace(Device& device, Memory memory) : device_(device), memory_(memory) {}

  template <typename Item>
  Item* uninitialised(std::size_t count) {
    return static_cast<Item*>(allocate(count * sizeof(Item)));
  }

  template <typename Item>
  Item* zeros(std::size_t count) {
    return static_cast<Item*>(allocate_zeros(count * sizeof(Item)));
  }

  template <typename Item>
  Item* copy_of(const std::vector<Item>& items) {
    return static_cast<Item*>(
        allocate_copy(static_cast<const void*>(items.data()), items.size() * sizeof(Item)));
  }

  /// Floats or doubles, as the precision says.
  void* zeros(std::size_t count, Precision precision);
  void* copy_of(const std::vector<double>& numbers, Precision precision);

  std::size_t bytes() const { return bytes_; }

 private:
  void* allocate(std::size_t bytes);
  void* allocate_zeros(std::size_t bytes);
  void* allocate_copy(const void* from_host, std::size_t bytes);

  Device& device_;
  Memory memory_;
  std::vector<Buffer> buffers_;
  std::size_t bytes_ = 0;
};

}  // namespace cometune::kernels::cuda
