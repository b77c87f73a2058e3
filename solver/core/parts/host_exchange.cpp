#include <span>

#include "cometune/solver/core/parts/exchange.hpp"
#include "cometune/solver/response/stopwatch.hpp"

namespace cometune::core {
namespace {

class HostExchange final : public Exchange {
 public:
  HostExchange(const Cut& cut, std::size_t face_bytes, kernels::Device& device, ranks::Team& team)
      : device_(device), team_(team), sent_(cut.faces() * face_bytes), received_(sent_.size()) {
    std::size_t start = 0;
    for (const Cut::Peer& peer : cut.peers) {
      const std::size_t bytes = peer.faces * face_bytes;
      outgoing_.push_back({peer.rank, std::span(sent_).subspan(start, bytes)});
      incoming_.push_back({peer.rank, std::span(received_).subspan(start, bytes)});
      start += bytes;
    }
  }

  void start(const void* outgoing) override {
    communicate([&] { device_.download(sent_.data(), outgoing, sent_.size()); });
    team_.post(outgoing_, incoming_);
  }

  void finish(void* incoming) override {
    team_.wait();
    communicate([&] { device_.upload(incoming, received_.data(), received_.size()); });
  }

 private:
  template <class Copy>
  void communicate(const Copy& copy) {
    // A GPU's copy waits for its kernels, which would otherwise count as communication.
    device_.synchronize();
    const response::Stopwatch stopwatch(team_.clocks.communicating);
    copy();
  }

  kernels::Device& device_;
  ranks::Team& team_;
  std::vector<std::byte> sent_;
  std::vector<std::byte> received_;
  std::vector<ranks::Outgoing> outgoing_;
  std::vector<ranks::Incoming> incoming_;
};

}  // namespace

std::unique_ptr<Exchange> make_host_exchange(const Cut& cut, std::size_t face_bytes,
                                             kernels::Device& device, ranks::Team& team) {
  return std::make_unique<HostExchange>(cut, face_bytes, device, team);
}

}  // namespace cometune::core
