#pragma once

#include <vector>

namespace cometune::transport {

struct DiscreteAngle {
  double cosine = 0;
  double share = 0;  ///< positive; all add up to 1
};

/// A few scattering angles that stand in for a Legendre kernel that goes negative. They have the
/// kernel's moments, and their next six are as near to its zeros as positive shares allow, the
/// lowest first. Empty if no distribution has such moments.
std::vector<DiscreteAngle> discrete_angles(const std::vector<double>& moments);

}  // namespace cometune::transport
