#pragma once

#include <span>

namespace cometune::target {

/// Interpolates three or more evenly spaced values, at `share` of the way from the first to the
/// last. It rises or falls wherever they do (Fritsch and Butland, SIAM J. Sci. Stat. Comput. 5,
/// 1984).
double monotone_cubic(std::span<const double> values, double share);

}  // namespace cometune::target
