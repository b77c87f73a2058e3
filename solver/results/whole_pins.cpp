#include "cometune/solver/results/whole_pins.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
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

  /// Joins pieces with the same centre. `seen_by_others` moves one into the mesh of `others`.
  void join(const std::vector<CutPiece>& pieces, const std::vector<CutPiece>& others,
            const auto& seen_by_others) {
    // Far below any pin's size, and above the rounding of typed dimensions.
    constexpr double near = 1e-4;  // cm
    for (const CutPiece& piece : pieces) {
      const model::Point centre = seen_by_others(piece.centre);
      for (const CutPiece& other : others) {
        if (std::fabs(centre.x - other.centre.x) < near &&
            std::fabs(centre.y - other.centre.y) < near) {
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
    sets.join(cut[mesh], cut[mesh], std::identity());
    for (int face = 0; face < shape.sides; ++face) {
      const model::Link& link = problem.meshes[mesh].links[face];
      const model::Point normal = shape.normal(face);
      if (link.passes()) {
        sets.join(cut[mesh], cut[link.mesh], [&](model::Point centre) {
          return link.motion(shape, {centre.x - shape.width(face) * normal.x,
                                     centre.y - shape.width(face) * normal.y});
        });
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
