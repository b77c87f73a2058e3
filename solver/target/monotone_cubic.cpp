#include "cometune/solver/target/monotone_cubic.hpp"

#include <algorithm>
#include <cmath>

namespace cometune::target {
namespace {

double slope_at(std::span<const double> values, int node) {
  const int last = static_cast<int>(values.size()) - 1;
  const int centre = std::clamp(node, 1, last - 1);
  const double before = values[centre] - values[centre - 1];
  const double after = values[centre + 1] - values[centre];
  if (node == centre) {
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
  }
  // At an end it is that of a parabola, within the range that keeps the cubic monotone.
  const double near = node == 0 ? before : after;
  const double far = node == 0 ? after : before;
  return std::clamp((3 * near - far) / 2, std::min(0.0, 3 * near), std::max(0.0, 3 * near));
}

}  // namespace

double monotone_cubic(std::span<const double> values, double share) {
  const int pieces = static_cast<int>(values.size()) - 1;
  const int piece = std::clamp(static_cast<int>(share * pieces), 0, pieces - 1);
  const double along = share * pieces - piece;
  const double rise = values[piece + 1] - values[piece];
  const double bend =
      std::lerp(slope_at(values, piece) - rise, rise - slope_at(values, piece + 1), along);
  return values[piece] + along * rise + along * (1 - along) * bend;
}

}  // namespace cometune::target
