#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <mutex>

namespace cometune {

/// Copies between the current GPU and ordinary host memory, in the default stream's order.
///
/// The driver passes such memory through a pinned buffer on one thread, far below the speed of the
/// bus. Here several threads work on one half of a pinned buffer while the other half travels.
class HostTransfers {
 public:
  void upload(void* to, const void* from_host, std::size_t bytes);
  void download(void* to_host, const void* from, std::size_t bytes);

 private:
  /// The half that serves the piece at `offset`.
  std::byte* half_for(std::size_t offset);

  std::mutex mutex_;
  std::unique_ptr<void, cudaError_t (*)(void*)> pinned_{nullptr, cudaFreeHost};
};

}  // namespace cometune
