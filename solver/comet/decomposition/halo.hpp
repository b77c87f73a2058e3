#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "cometune/solver/comet/decomposition/subdomain.hpp"

namespace cometune::comet {

/// The faces between a subdomain and the others. A face's slot is mesh · faces + face. A message
/// lists its faces by number and then by the receiver's meshes, so each end knows the order.
struct Halo {
  explicit Halo(const Subdomain& domain);

  /// A rank, with the faces that it shares with this one. As many go each way.
  struct Peer {
    int rank = 0;
    std::int64_t faces = 0;
  };

  /// The same face of meshes that follow one another in the subdomain.
  struct Run {
    std::int64_t first_slot = 0;  ///< in the subdomain
    std::int64_t faces = 0;
  };

  std::int64_t faces() const { return static_cast<std::int64_t>(departures.size()); }

  /// The slot in the subdomain of each face of the incoming messages.
  std::vector<std::int64_t> slots;
  std::vector<Peer> peers;    ///< their messages follow one another in this order
  std::vector<Run> arrivals;  ///< those slots, in runs
  /// From a slot beyond the cut, in the whole core, to its place in the outgoing messages.
  std::map<std::int64_t, std::int64_t> departures;
};

}  // namespace cometune::comet
