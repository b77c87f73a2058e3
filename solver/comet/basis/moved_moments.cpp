#include "cometune/solver/comet/basis/moved_moments.hpp"

#include <cmath>

#include "cometune/solver/comet/basis/pattern_algebra.hpp"

namespace cometune::response {
namespace {

double parity(bool reversed, int degree) {
  return reversed && degree % 2 == 1 ? -1 : 1;
}

/// [new][old]: the mean of new(moved point) · old(point). Points are `scale` times the arguments.
std::vector<double> overlaps(const FactorsView& factors, const Quadrature& quadrature,
                             model::Point scale, const model::MeshShape& shape,
                             model::Motion motion) {
  const int count = factors.count;
  std::vector<double> sums(count * count);
  for (const auto& [point, weight] : quadrature) {
    const model::Point image = motion(shape, {point.x * scale.x, point.y * scale.y});
    double before[most_factors];
    double after[most_factors];
    factors.on_end(point, before);
    factors.on_end({image.x / scale.x, image.y / scale.y}, after);
    for (int entry = 0; entry < count * count; ++entry) {
      sums[entry] += weight * after[entry / count] * before[entry % count];
    }
  }
  // Zeros and signs should be exactly that.
  for (double& sum : sums) {
    sum = std::fabs(sum - std::round(sum)) < 1e-11 ? std::round(sum) : sum;
  }
  return sums;
}

/// The entries for one group on the bottom or top face, where a turn mixes functions.
std::vector<PatternEntry> end_entries(const Basis& basis, model::Motion motion) {
  const model::MeshShape& shape = basis.shape();
  const BasisView view = basis.view();
  const std::vector<double> places =
      overlaps(view.places, end_face_quadrature(shape.sides, 2 * view.places.order),
               half_extents(shape, shape.top()), shape, motion);
  const std::vector<double> headings =
      overlaps(view.headings, disc_quadrature(2 * view.headings.order), {1, 1}, shape, motion);

  std::vector<PatternEntry> entries;
  for (int row = 0; row < view.size; ++row) {
    for (int column = 0; column < view.size; ++column) {
      const Moment to = view.moments[row];
      const Moment from = view.moments[column];
      const double weight = places[to.place * view.places.count + from.place] *
                            headings[to.heading * view.headings.count + from.heading];
      if (weight != 0) {
        entries.push_back({row, column, weight});
      }
    }
  }
  return entries;
}

std::vector<PatternEntry> side_entries(const Basis& basis, Move move) {
  std::vector<PatternEntry> entries;
  for (int function = 0; function < basis.functions(); ++function) {
    const Degrees degrees = basis.degrees(function);
    entries.push_back(
        {function, function,
         parity(move.motion.mirrored, degrees.first) * parity(move.upside_down, degrees.second)});
  }
  return entries;
}

}  // namespace

kernels::Pattern moved_moments(const Basis& basis, Move move) {
  const model::MeshShape& shape = basis.shape();
  const std::vector<PatternEntry> on_sides = side_entries(basis, move);
  const std::vector<PatternEntry> on_ends =
      shape.three_dimensional() ? end_entries(basis, move.motion) : std::vector<PatternEntry>();

  std::vector<PatternEntry> entries;
  for (int face = 0; face < shape.faces(); ++face) {
    for (int group = 0; group < basis.groups(); ++group) {
      for (const PatternEntry& entry : face < shape.sides ? on_sides : on_ends) {
        entries.push_back({basis.index(move.face(shape, face), group, entry.row),
                           basis.index(face, group, entry.column), entry.weight});
      }
    }
  }
  return make_pattern(basis.mesh_size(), basis.mesh_size(), std::move(entries));
}

double passing_sign(const Basis& basis, int face, int function) {
  return parity(face < basis.shape().sides, basis.degrees(function).first);
}

}  // namespace cometune::response
