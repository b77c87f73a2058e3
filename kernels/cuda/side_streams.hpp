#pragma once

#include <cuda_runtime_api.h>

#include <memory>
#include <vector>

namespace cometune::kernels::cuda {

using OwnedStream = std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)>;

/// A stream that does not wait for the default stream.
OwnedStream make_stream();

/// Streams that branch off a caller's stream and rejoin it, so that independent kernels overlap.
/// They may be used while the caller's stream is being captured into a graph.
class SideStreams {
 public:
  explicit SideStreams(std::size_t count);

  cudaStream_t operator[](std::size_t index) const { return streams_[index].get(); }

  /// Work queued on the side streams from now on follows what `trunk` holds now.
  void fork(cudaStream_t trunk);

  /// Work queued on `trunk` from now on follows what the side streams hold now.
  void join(cudaStream_t trunk);

 private:
  std::vector<OwnedStream> streams_;
  std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)> event_{nullptr, cudaEventDestroy};
};

}  // namespace cometune::kernels::cuda
