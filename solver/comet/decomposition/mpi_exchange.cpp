#include <utility>

#include "cometune/base/stopwatch.hpp"
#include "cometune/solver/comet/decomposition/exchange.hpp"

namespace cometune::comet {
namespace {

class MpiExchange final : public Exchange {
 public:
  MpiExchange(std::shared_ptr<Device> device, ranks::Communicator& comm)
      : device_(std::move(device)), comm_(comm), on_gpu_(device_->info().kind != DeviceKind::cpu) {}

  std::string name() const override { return "mpi"; }

  void finish() override {
    comm_.wait();
    if (on_gpu_) {
      communicate([&] { device_->upload(destination_, received_.data(), bytes_); });
    }
  }

 private:
  void send(const std::vector<Swap>& swaps, const std::byte* outgoing, std::byte* incoming,
            std::size_t bytes) override {
    if (on_gpu_) {
      if (sent_.size() < bytes) {
        sent_.resize(bytes);
        received_.resize(bytes);
      }
      bytes_ = bytes;
      communicate([&] { device_->download(sent_.data(), outgoing, bytes); });
      outgoing = sent_.data();
      destination_ = std::exchange(incoming, received_.data());
    }
    std::vector<ranks::Outgoing> sends;
    std::vector<ranks::Incoming> receives;
    for (const Swap& swap : swaps) {
      sends.push_back({swap.rank, {outgoing + swap.offset, swap.bytes}});
      receives.push_back({swap.rank, {incoming + swap.offset, swap.bytes}});
    }
    comm_.post(sends, receives);
  }

  template <class Copy>
  void communicate(const Copy& copy) {
    // The copy waits for the GPU's kernels, which would otherwise count as communication.
    device_->synchronize();
    const ScopedTimer timer(comm_.clocks.communicating);
    copy();
  }

  std::shared_ptr<Device> device_;
  ranks::Communicator& comm_;
  bool on_gpu_;
  std::vector<std::byte> sent_;
  std::vector<std::byte> received_;
  std::byte* destination_ = nullptr;  ///< on the GPU, of the first `bytes_` that are received
  std::size_t bytes_ = 0;
};

}  // namespace

std::unique_ptr<Exchange> make_mpi_exchange(std::shared_ptr<Device> device,
                                            ranks::Communicator& comm) {
  return std::make_unique<MpiExchange>(std::move(device), comm);
}

}  // namespace cometune::comet
