#include "cometune/kernels/cuda/side_streams.hpp"

#include "cometune/base/cuda/check.hpp"

namespace cometune::kernels::cuda {

OwnedStream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
  return {stream, cudaStreamDestroy};
}

SideStreams::SideStreams(std::size_t count) {
  if (count == 0) {
    return;
  }
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
  event_.reset(event);
  while (streams_.size() < count) {
    streams_.push_back(make_stream());
  }
}

// A wait refers to the event's latest record at the time of the call, so one event serves all.
void SideStreams::fork(cudaStream_t trunk) {
  if (streams_.empty()) {
    return;
  }
  check(cudaEventRecord(event_.get(), trunk), "forking a stream");
  for (const OwnedStream& stream : streams_) {
    check(cudaStreamWaitEvent(stream.get(), event_.get(), 0), "forking a stream");
  }
}

void SideStreams::join(cudaStream_t trunk) {
  for (const OwnedStream& stream : streams_) {
    check(cudaEventRecord(event_.get(), stream.get()), "joining streams");
    check(cudaStreamWaitEvent(trunk, event_.get(), 0), "joining streams");
  }
}

}  // namespace cometune::kernels::cuda
