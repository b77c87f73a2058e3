#pragma once

#include <vector>

namespace cometune::model {

/// False for a series of Legendre moments that is certainly positive at every angle.
bool may_go_negative(const std::vector<double>& moments);

/// ∫ |Σ (2l+1)/2 · moments[l] · P_l(μ)| dμ, which is moments[0] for a series that stays positive.
double absolute_integral(const std::vector<double>& moments);

struct DiscreteAngle {
  double cosine = 0;
  double share = 0;  ///< positive; all add up to 1
};

/// A few scattering angles that stand in for a Legendre kernel that goes negative. They have the
/// kernel's moments, and their next six are as near to its zeros as positive shares allow, the
/// lowest first. Empty if no distribution has such moments.
std::vector<DiscreteAngle> discrete_angles(const std::vector<double>& moments);

}  // namespace cometune::model
