//   default stream   border ─ ready ─ interior ─ computed ──┬─▶ what uses the faces
//   own stream                  └──▶ send, receive ─ arrived ┘
#include <algorithm>
#include <exception>
#include <utility>

#include "cometune/base/cuda/check.hpp"
#include "cometune/base/stopwatch.hpp"
#include "cometune/kernels/cuda/side_streams.hpp"
#include "cometune/solver/comet/decomposition/cuda/nccl.hpp"
#include "cometune/solver/comet/decomposition/exchange.hpp"

namespace cometune::comet {
namespace {

using cuda::Nccl;
using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "creating an event");
  return {event, cudaEventDestroy};
}

bool has_happened(const Event& event) {
  const cudaError_t status = cudaEventQuery(event.get());
  if (status == cudaErrorNotReady) {
    // Or the next launch could be blamed for it.
    cudaGetLastError();
    return false;
  }
  check(status, "exchanging faces");
  return true;
}

/// The interior's kernels fill the GPU, and the transfer must not queue behind them.
kernels::cuda::OwnedStream make_urgent_stream() {
  int least = 0;
  int greatest = 0;
  check(cudaDeviceGetStreamPriorityRange(&least, &greatest), "creating a stream");
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, greatest),
        "creating a stream");
  return {stream, cudaStreamDestroy};
}

class NcclExchange final : public Exchange {
 public:
  explicit NcclExchange(ranks::Communicator& comm) : comm_(comm) {
    Nccl::UniqueId id;
    if (comm.leads()) {
      nccl_.check(nccl_.make_id(&id), "starting");
    }
    id = comm.each(id).front();
    // Joining blocks, and gives no help to a rank that is still in the call above.
    comm.barrier();
    nccl_.check(nccl_.join(&communicator_, comm.size(), id, comm.rank()), "connecting the GPUs");
  }

  ~NcclExchange() override {
    // Leaving may wait for the other ranks, which a rank that has failed must not do.
    if (std::uncaught_exceptions() == 0 && communicator_ != nullptr) {
      nccl_.leave(communicator_);
    }
  }

  std::string name() const override { return "nccl"; }

  void finish() override {
    check(cudaEventRecord(computed_.get(), nullptr), "exchanging faces");
    // After a fault of the network NCCL's kernel never ends, and nor would any wait for the GPU.
    while (!has_happened(arrived_)) {
      comm_.progress();
      Nccl::Result fault = 0;
      check_transfer(nccl_.background_error(communicator_, &fault));
      check_transfer(fault);
    }
    if (has_happened(computed_)) {
      float milliseconds = 0;
      check(cudaEventElapsedTime(&milliseconds, computed_.get(), arrived_.get()),
            "timing the exchange");
      comm_.clocks.waiting += 1e-3 * std::max(milliseconds, 0.0F);
    }
  }

 private:
  void send(const std::vector<Swap>& swaps, const std::byte* outgoing, std::byte* incoming,
            std::size_t /*bytes*/) override {
    const ScopedTimer timer(comm_.clocks.communicating);
    check(cudaEventRecord(ready_.get(), nullptr), "exchanging faces");
    check(cudaStreamWaitEvent(stream_.get(), ready_.get(), 0), "exchanging faces");
    check_transfer(nccl_.start_group());
    for (const auto& [rank, offset, bytes] : swaps) {
      check_transfer(nccl_.send(outgoing + offset, bytes, Nccl::byte_type, rank, communicator_,
                                stream_.get()));
      check_transfer(nccl_.receive(incoming + offset, bytes, Nccl::byte_type, rank, communicator_,
                                   stream_.get()));
    }
    check_transfer(nccl_.end_group());
    check(cudaEventRecord(arrived_.get(), stream_.get()), "exchanging faces");
  }

  /// Stops NCCL's kernels before it throws, since freeing the GPU's memory waits for them.
  void check_transfer(Nccl::Result result) {
    if (result != 0) {
      nccl_.abort(std::exchange(communicator_, nullptr));
    }
    nccl_.check(result, "exchanging faces");
  }

  const Nccl& nccl_ = cuda::nccl();
  ranks::Communicator& comm_;
  kernels::cuda::OwnedStream stream_ = make_urgent_stream();
  Event ready_ = make_event();
  Event computed_ = make_event();
  Event arrived_ = make_event();
  Nccl::Communicator communicator_ = nullptr;
};

}  // namespace

std::unique_ptr<Exchange> make_nccl_exchange(const DeviceInfo& gpu, ranks::Communicator& comm) {
  check(cudaSetDevice(gpu.index), "selecting the GPU");
  return std::make_unique<NcclExchange>(comm);
}

std::string why_no_nccl() {
  return cuda::nccl().problem;
}

}  // namespace cometune::comet
