#include "cometune/solver/comet/decomposition/halo_buffers.hpp"

namespace cometune::comet {

HaloBuffers::HaloBuffers(Vectors& vectors, const Subdomain& domain, int mesh_size)
    : vectors_(vectors),
      exchange_(domain.exchange()),
      halo_(domain),
      mesh_size_(mesh_size),
      face_size_(mesh_size / domain.problem().types.front().shape.faces()) {
  const std::size_t face_bytes = bytes_per_number(vectors.precision()) * face_size_;
  std::size_t offset = 0;
  for (const Halo::Peer& peer : halo_.peers) {
    swaps_.push_back({peer.rank, offset, peer.faces * face_bytes});
    offset += swaps_.back().bytes;
  }
}

template <class Use>
void HaloBuffers::for_each_run(Span messages, Span currents, const Use& use) {
  std::int64_t done = 0;
  for (const Halo::Run& run : halo_.arrivals) {
    use(vectors_.part(messages, done * face_size_, run.faces * face_size_),
        vectors_.part(currents, run.first_slot * face_size_, face_size_), run.faces);
    done += run.faces;
  }
}

void HaloBuffers::pack(Span currents, Span messages) {
  for_each_run(messages, currents, [&](Span message, Span slots, std::int64_t faces) {
    vectors_.copy_runs(slots, message, {faces, face_size_, mesh_size_, face_size_});
  });
}

void HaloBuffers::unpack(Span messages, Span currents) {
  for_each_run(messages, currents, [&](Span message, Span slots, std::int64_t faces) {
    vectors_.copy_runs(message, slots, {faces, face_size_, face_size_, mesh_size_});
  });
}

void HaloBuffers::start(Span outgoing, Span incoming) {
  exchange_.start(swaps_, static_cast<const std::byte*>(outgoing.data),
                  static_cast<std::byte*>(incoming.data));
}

}  // namespace cometune::comet
