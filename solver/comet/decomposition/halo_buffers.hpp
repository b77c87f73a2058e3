#pragma once

#include <vector>

#include "cometune/solver/comet/decomposition/halo.hpp"
#include "cometune/solver/linalg/vectors.hpp"

namespace cometune::comet {

/// A subdomain's cut faces on their way: out of its currents, between the ranks, and into its
/// currents.
class HaloBuffers {
 public:
  /// `mesh_size` is the count of a mesh's currents.
  HaloBuffers(Vectors& vectors, const Subdomain& domain, int mesh_size);

  /// The numbers that go each way.
  std::int64_t size() const { return halo_.faces() * face_size_; }

  /// These two copy from and to the slots where faces arrive.
  void pack(Span currents, Span messages);
  void unpack(Span messages, Span currents);

  /// Both buffers are the exchange's until `finish`.
  void start(Span outgoing, Span incoming);
  void finish() { exchange_.finish(); }

 private:
  /// Calls use(its place in the messages, its first face in the currents, faces) for each run.
  template <class Use>
  void for_each_run(Span messages, Span currents, const Use& use);

  Vectors& vectors_;
  Exchange& exchange_;
  Halo halo_;
  int mesh_size_;
  int face_size_;
  std::vector<Swap> swaps_;
};

}  // namespace cometune::comet
