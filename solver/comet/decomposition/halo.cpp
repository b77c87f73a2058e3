#include "cometune/solver/comet/decomposition/halo.hpp"

#include <algorithm>

namespace cometune::comet {
namespace {

/// A face through which currents enter a mesh, in the order of the messages.
struct Entrance {
  int peer = 0;
  int face = 0;
  int place = 0;
  int mesh = 0;

  auto operator<=>(const Entrance&) const = default;
};

}  // namespace

Halo::Halo(const Subdomain& domain) {
  const model::MeshShape& shape = domain.problem().types.front().shape;
  const std::int64_t faces = shape.faces();
  std::vector<Entrance> ours;
  std::vector<Entrance> theirs;
  for (const int mesh : domain.meshes()) {
    for (int face = 0; face < faces; ++face) {
      if (const int peer = domain.peer_at(mesh, face); peer >= 0) {
        const model::Link& link = domain.problem().meshes[mesh].links[face];
        ours.push_back({peer, face, domain.place_of(mesh), mesh});
        theirs.push_back({peer, link.entrance(shape, face), domain.place_of(link.mesh), link.mesh});
      }
    }
  }
  std::ranges::sort(ours);
  std::ranges::sort(theirs);

  for (const Entrance& entrance : ours) {
    if (peers.empty() || peers.back().rank != entrance.peer) {
      peers.push_back({entrance.peer});
    }
    ++peers.back().faces;
    const std::int64_t slot = slots.emplace_back(entrance.place * faces + entrance.face);
    if (arrivals.empty() || arrivals.back().first_slot + arrivals.back().faces * faces != slot) {
      arrivals.push_back({slot});
    }
    ++arrivals.back().faces;
  }
  for (const Entrance& entrance : theirs) {
    departures.emplace(entrance.mesh * faces + entrance.face, departures.size());
  }
}

}  // namespace cometune::comet
