#include "cometune/solver/results/whole_pins.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cometune/solver/model/geometry/images.hpp"

namespace cometune::results {
namespace {

struct CutPiece {
  int index = 0;
  model::Point centre;  ///< from its mesh's centre, in the core's frame
};

bool coincide(model::Point one, model::Point other) {
  // Far below any pin's size, and above the rounding of typed dimensions.
  constexpr double near = 1e-4;  // cm
  return std::fabs(one.x - other.x) < near && std::fabs(one.y - other.y) < near;
}

/// The pins of the whole core that are images of the one at `centre`, itself among them.
double count_images(const model::Problem& problem, model::Point centre) {
  const auto stays = std::ranges::count_if(problem.symmetry, [&](model::Motion motion) {
    return coincide(motion(problem.types.front().shape, centre), centre);
  });
  return static_cast<double>(problem.symmetry.size()) / static_cast<double>(stays);
}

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
    for (const CutPiece& piece : pieces) {
      const model::Point centre = seen_by_others(piece.centre);
      for (const CutPiece& other : others) {
        if (coincide(centre, other.centre)) {
          const auto [low, high] = std::minmax({first(piece.index), first(other.index)});
          parents_[high] = low;
        }
      }
    }
  }

 private:
  std::vector<int> parents_;
};

/// Joins the pieces that meet across a face or a line of symmetry. `cut` goes by mesh.
void join_pieces(const model::Problem& problem, const std::vector<std::vector<CutPiece>>& cut,
                 PieceSets& sets) {
  const std::vector<std::vector<model::Image>> images = model::images_in(problem);
  for (int mesh = 0; mesh < problem.meshes.size(); ++mesh) {
    const model::MeshShape& shape = problem.types[problem.meshes[mesh].type].shape;
    for (const model::Image& image : images[mesh]) {
      sets.join(cut[mesh], cut[image.mesh],
                [&](model::Point centre) { return image.motion(shape, centre); });
    }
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
}

}  // namespace

std::vector<PartOfPin> parts_of_pins(const model::Problem& problem) {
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
  if (!std::ranges::all_of(cut, std::ranges::empty)) {
    join_pieces(problem, cut, sets);
  }
  std::vector<PartOfPin> parts(count);
  for (int piece = 0; piece < count; ++piece) {
    parts[piece].first = sets.first(piece);
  }
  for (int index = 0; index < problem.meshes.size(); ++index) {
    const model::Mesh& mesh = problem.meshes[index];
    for (const CutPiece& piece : cut[index]) {
      const model::Point centre{mesh.centre.x + piece.centre.x, mesh.centre.y + piece.centre.y};
      parts[piece.index].weight = mesh.copies / count_images(problem, centre);
    }
  }
  return parts;
}

}  // namespace cometune::results
