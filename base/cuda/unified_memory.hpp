#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

#include "cometune/base/device.hpp"

namespace cometune {

/// The runtime's calls that unified memory needs; tests put a fake in their place.
class UnifiedCalls {
 public:
  virtual ~UnifiedCalls() = default;

  virtual std::size_t free_bytes() = 0;
  /// Whether pages move on demand. Without that (Windows, WSL) there is no advice or prefetch.
  virtual bool migrates_pages() = 0;
  virtual Buffer allocate(std::size_t bytes) = 0;
  virtual void advise(void* data, std::size_t bytes, cudaMemoryAdvise advice) = 0;
  /// Returns when the pages are on the GPU.
  virtual void prefetch(void* data, std::size_t bytes) = 0;
};

/// Managed memory that prefers the GPU and is already resident there. Throws OutOfMemory, before
/// allocating, if it exceeds the GPU's free memory: oversubscription can stall the card.
Buffer allocate_unified(UnifiedCalls& calls, std::size_t bytes);

/// The same, through the CUDA runtime.
Buffer allocate_unified(Device& gpu, std::size_t bytes);

}  // namespace cometune
