#pragma once

#include <memory>
#include <vector>

#include "cometune/ranks/communicator.hpp"
#include "cometune/solver/comet/decomposition/exchange.hpp"
#include "cometune/solver/linalg/vectors.hpp"
#include "cometune/solver/model/problem.hpp"

namespace cometune::comet {

using linalg::Groups;
using linalg::Span;
using linalg::Vector;
using linalg::Vectors;

/// The meshes of a core that fall to one rank, in the order of that rank's vectors:
///
///   | border | next to the border | the others |
///   └─────── reach ───────────────┘
///
/// The border holds every mesh with a face on a cut. It is swept first, and the rest while its
/// currents travel. A subdomain that does not overlap the two has no border. Neither has a whole
/// core, whose meshes are in the problem's order.
class Subdomain {
 public:
  /// The whole core, for a process that works alone.
  explicit Subdomain(const model::Problem& problem);

  /// `owners` has the rank of each mesh. In a job of one, the periodic faces are the cut.
  Subdomain(const model::Problem& problem, ranks::Communicator& comm, std::vector<int> owners,
            std::unique_ptr<Exchange> exchange, bool overlaps);

  const model::Problem& problem() const { return problem_; }
  ranks::Communicator& comm() const { return comm_; }
  bool is_whole() const { return exchange_ == nullptr; }
  /// Only of a subdomain that is not whole.
  Exchange& exchange() const { return *exchange_; }

  const std::vector<int>& meshes() const { return meshes_of(comm_.rank()); }
  const std::vector<int>& meshes_of(int rank) const { return meshes_[rank]; }
  bool overlaps() const { return overlaps_; }
  int border() const { return border_; }
  int reach() const { return reach_; }

  /// The mesh types that this rank holds, in rising order.
  const std::vector<int>& types() const { return types_; }
  /// By type, the ranks that hold it, in rising order.
  const std::vector<std::vector<int>>& holders() const { return holders_; }

  const model::MeshType& type_of(int mesh) const {
    return problem_.types[problem_.meshes[mesh].type];
  }
  bool owns(int mesh) const { return owners_[mesh] == comm_.rank(); }
  /// Among its owner's meshes.
  int place_of(int mesh) const { return places_[mesh]; }

  /// The rank beyond a face that is cut, and −1 for any other face.
  int peer_at(int mesh, int face) const;

 private:
  enum class Ring { border, next, far };
  std::vector<Ring> find_rings() const;

  const model::Problem& problem_;
  ranks::Communicator& comm_;
  std::unique_ptr<Exchange> exchange_;
  bool overlaps_;
  std::vector<int> owners_;
  std::vector<int> places_;
  std::vector<std::vector<int>> meshes_;  ///< by rank
  std::vector<int> types_;
  std::vector<std::vector<int>> holders_;
  int border_ = 0;
  int reach_ = 0;
};

}  // namespace cometune::comet
