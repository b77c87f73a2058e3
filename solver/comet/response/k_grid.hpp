#pragma once

#include <limits>
#include <vector>

namespace cometune::response {

/// A library serves the k within this fraction of the k it was made for.
inline constexpr double k_span = 0.1;

/// The fission chains inside a bare mesh must die out over that whole span, with room to spare.
inline constexpr double highest_bare_ratio = 0.85;

inline bool is_too_reactive(double bare_k, double reference_k) {
  return bare_k > highest_bare_ratio * reference_k;
}

/// The values of k at which a response is tabulated. Between them it is a polynomial in 1/k.
/// As it stands, this is the grid of a mesh that does not fission.
struct KGrid {
  std::vector<double> nodes{1};
  double reference = 1;  ///< where it was made
  double lowest = 0;
  double highest = std::numeric_limits<double>::infinity();
  double bare_k = 0;  ///< of the mesh with vacuum all round: the pole of R(k)

  int size() const { return static_cast<int>(nodes.size()); }
  /// `doubt` widens the span by that fraction of the reference.
  bool covers(double k, double doubt = 0) const {
    return lowest - doubt * reference <= k && k <= highest + doubt * reference;
  }

  /// R(k) = Σ weights[node] · R(node)
  std::vector<double> weights(double k) const;

  /// The same for dR/dk.
  std::vector<double> slope_weights(double k) const;

  /// The relative change of k that is as large as the interpolation's error there.
  double interpolation_error(double k) const;
};

/// The fewest Chebyshev nodes that keep the interpolation's error under 2 pcm over the span.
KGrid make_k_grid(double reference, double bare_k);

/// Libraries are made at whole powers of 1.01, so that a pilot run's noise seldom matters.
int nearest_k_step(double k);
double k_of_step(int step);

}  // namespace cometune::response
