#include "cometune/solver/core/parts/messages.hpp"

namespace cometune::core {

Messages::Messages(Vectors& vectors, const Part& part, int mesh_size)
    : vectors_(vectors),
      exchange_(part.exchange()),
      cut_(part),
      mesh_size_(mesh_size),
      face_size_(mesh_size / part.problem().types.front().shape.faces()) {
  const std::size_t face_bytes = bytes_per_number(vectors.precision()) * face_size_;
  std::size_t offset = 0;
  for (const Cut::Peer& peer : cut_.peers) {
    swaps_.push_back({peer.rank, offset, peer.faces * face_bytes});
    offset += swaps_.back().bytes;
  }
}

template <class Use>
void Messages::for_each_run(Span messages, Span currents, const Use& use) {
  std::int64_t done = 0;
  for (const Cut::Run& run : cut_.arrivals) {
    use(vectors_.part(messages, done * face_size_, run.faces * face_size_),
        vectors_.part(currents, run.first_slot * face_size_, face_size_), run.faces);
    done += run.faces;
  }
}

void Messages::pack(Span currents, Span messages) {
  for_each_run(messages, currents, [&](Span message, Span slots, std::int64_t faces) {
    vectors_.copy_runs(slots, message, {faces, face_size_, mesh_size_, face_size_});
  });
}

void Messages::unpack(Span messages, Span currents) {
  for_each_run(messages, currents, [&](Span message, Span slots, std::int64_t faces) {
    vectors_.copy_runs(message, slots, {faces, face_size_, face_size_, mesh_size_});
  });
}

void Messages::start(Span outgoing, Span incoming) {
  exchange_.start(swaps_, static_cast<const std::byte*>(outgoing.data),
                  static_cast<std::byte*>(incoming.data));
}

}  // namespace cometune::core
