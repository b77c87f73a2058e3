#pragma once

#include "cometune/base/host_device.hpp"

namespace cometune::model {

/// A signed series serves a history until it has multiplied the size of its weight by this. The few
/// histories that last longer would bring nearly all the noise, so they go on by discrete angles.
inline constexpr float most_growth = 256;

/// Calls use(l, P_l(x)) for l = 0 … order.
template <class Use>
COMETUNE_HOST_DEVICE void for_each_legendre(int order, double x, Use&& use) {
  double previous = 0;
  double current = 1;
  use(0, current);
  for (int degree = 1; degree <= order; ++degree) {
    const double next = ((2 * degree - 1) * x * current - (degree - 1) * previous) / degree;
    previous = current;
    current = next;
    use(degree, current);
  }
}

}  // namespace cometune::model
