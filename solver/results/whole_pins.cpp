#include "cometune/solver/results/whole_pins.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cometune::results {
namespace {

struct CutPiece {
  int index = 0;
  model::Point centre;  ///< from its mesh's centre, in the core's frame
};

/// Disjoint sets, each named by its lowest member.
class PieceSets {
 public:
  explicit PieceSets(int count) : parents_(count) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  int first(int piece) {
    while (parents_[piece] != piece) {
      parents_[piece] = parents_[parents_[piece]];
      piece = parents_[piece];
    }
    return piece;
  }

  /// Joins pieces with the same centre, where the mesh of `others` lies at `offset`.
  void join(const std::vector<CutPiece>& pieces, const std::vector<CutPiece>& others,
            model::Point offset) {
    // Far below any pin's size, and above the rounding of typed dimensions.
    constexpr double near = 1e-4;  // cm
    for (const CutPiece& piece : pieces) {
      for (const CutPiece& other : others) {
        if (std::fabs(piece.centre.x - other.centre.x - offset.x) < near &&
            std::fabs(piece.centre.y - other.centre.y - offset.y) < near) {
          const auto [low, high] = std::minmax({first(piece.index), first(other.index)});
          parents_[high] = low;
        }
      }
    }
  }

 private:
  std::vector<int> parents_;
};

}  // namespace

std::vector<int> first_pieces(const model::Problem& problem) {
  std::vector<std::vector<CutPiece>> cut;
  int count = 0;
  for (const model::Mesh& mesh : problem.meshes) {
    const model::MeshType& type = problem.types[mesh.type];
    cut.emplace_back();
    for (int pin = 0; pin < type.pins.size(); ++pin, ++count) {
      if (type.pieces[pin].is_cut()) {
        cut.back().push_back({count, model::Motion{mesh.turns}(type.shape, type.pins[pin])});
      }
    }
  }

  PieceSets sets(count);
  for (int mesh = 0; mesh < problem.meshes.size(); ++mesh) {
    const model::MeshShape& shape = problem.types[problem.meshes[mesh].type].shape;
    sets.join(cut[mesh], cut[mesh], {});
    for (int face = 0; face < shape.sides / 2; ++face) {
      const model::Link& link = problem.meshes[mesh].links[face];
      const model::Point normal = shape.normal(face);
      if (link.kind == model::Link::Kind::neighbour) {
        sets.join(cut[mesh], cut[link.mesh], {shape.pitch * normal.x, shape.pitch * normal.y});
      }
    }
  }
  std::vector<int> firsts(count);
  for (int piece = 0; piece < count; ++piece) {
    firsts[piece] = sets.first(piece);
  }
  return firsts;
}

}  // namespace cometune::results
