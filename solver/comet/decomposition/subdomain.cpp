#include "cometune/solver/comet/decomposition/subdomain.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace cometune::comet {
namespace {

/// With fewer vectors than this, a product takes as long as reading its matrix.
constexpr int fewest_worth_a_second_reading = 16;

/// Whether the neighbour beyond a face lies at the core's other end.
bool wraps_around(const model::Problem& problem, const model::Mesh& mesh, int face) {
  const model::MeshShape& shape = problem.types.front().shape;
  const model::Mesh& beyond = problem.meshes[mesh.links[face].mesh];
  if (face >= shape.sides) {
    return beyond.layer != mesh.layer + (face == shape.top() ? 1 : -1);
  }
  const model::Point normal = shape.normal(face);
  const double advance =
      normal.x * (beyond.centre.x - mesh.centre.x) + normal.y * (beyond.centre.y - mesh.centre.y);
  // Centres project onto a normal at whole or half pitches.
  return advance < 0.75 * shape.width(face) || mesh.links[face].motion != model::Motion{};
}

}  // namespace

Subdomain::Subdomain(const model::Problem& problem)
    : Subdomain(problem, ranks::alone(), std::vector<int>(problem.meshes.size()), nullptr, false) {}

Subdomain::Subdomain(const model::Problem& problem, ranks::Communicator& comm,
                     std::vector<int> owners, std::unique_ptr<Exchange> exchange, bool overlaps)
    : problem_(problem),
      comm_(comm),
      exchange_(std::move(exchange)),
      overlaps_(overlaps),
      owners_(std::move(owners)),
      places_(owners_.size()),
      meshes_(comm.size()),
      holders_(problem.types.size()) {
  for (int mesh = 0; mesh < owners_.size(); ++mesh) {
    meshes_[owners_[mesh]].push_back(mesh);
  }
  const std::vector<Ring> rings = overlaps ? find_rings() : std::vector(owners_.size(), Ring::far);
  // Meshes that are cut alike lie together, so that their faces can be copied in long runs.
  const auto key_of = [&](int mesh) {
    std::array<int, std::tuple_size_v<decltype(model::Mesh::links)>> peers{};
    for (int face = 0; face < peers.size(); ++face) {
      peers[face] = peer_at(mesh, face);
    }
    return std::tuple(rings[mesh], peers, mesh);
  };

  for (int rank = 0; rank < comm.size(); ++rank) {
    if (!is_whole()) {
      std::ranges::sort(meshes_[rank], {}, key_of);
    }
    int place = 0;
    for (const int mesh : meshes_[rank]) {
      places_[mesh] = place++;
      std::vector<int>& holders = holders_[problem.meshes[mesh].type];
      if (holders.empty() || holders.back() != rank) {
        holders.push_back(rank);
      }
    }
  }
  for (int type = 0; type < holders_.size(); ++type) {
    if (std::ranges::binary_search(holders_[type], comm.rank())) {
      types_.push_back(type);
    }
  }
  for (const int mesh : meshes()) {
    border_ += int{rings[mesh] == Ring::border};
    reach_ += int{rings[mesh] != Ring::far};
  }
}

int Subdomain::peer_at(int mesh, int face) const {
  const model::Link& link = problem_.meshes[mesh].links[face];
  if (is_whole() || link.kind != model::Link::Kind::neighbour) {
    return -1;
  }
  const bool is_cut = comm_.size() == 1 ? wraps_around(problem_, problem_.meshes[mesh], face)
                                        : owners_[link.mesh] != owners_[mesh];
  return is_cut ? owners_[link.mesh] : -1;
}

std::vector<Subdomain::Ring> Subdomain::find_rings() const {
  struct Tally {
    int on_cuts = 0;
    int inside = 0;
  };
  const int count = static_cast<int>(owners_.size());
  const int faces = problem_.types.front().shape.faces();
  std::vector<Ring> rings(count, Ring::far);
  std::map<std::pair<int, int>, Tally> tallies;  // by rank and type
  for (int mesh = 0; mesh < count; ++mesh) {
    for (int face = 0; face < faces; ++face) {
      rings[mesh] = peer_at(mesh, face) >= 0 ? Ring::border : rings[mesh];
    }
    Tally& tally = tallies[{owners_[mesh], problem_.meshes[mesh].type}];
    ++(rings[mesh] == Ring::border ? tally.on_cuts : tally.inside);
  }

  for (int mesh = 0; mesh < count; ++mesh) {
    const Tally& tally = tallies[{owners_[mesh], problem_.meshes[mesh].type}];
    if (tally.on_cuts > 0 && tally.inside < fewest_worth_a_second_reading) {
      rings[mesh] = Ring::border;
    }
  }
  for (int mesh = 0; mesh < count; ++mesh) {
    for (const model::Link& link : problem_.meshes[mesh].links) {
      if (rings[mesh] == Ring::far && link.kind == model::Link::Kind::neighbour &&
          rings[link.mesh] == Ring::border) {
        rings[mesh] = Ring::next;
      }
    }
  }
  return rings;
}

}  // namespace cometune::comet
