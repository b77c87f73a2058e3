#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace cometune::target {

inline std::vector<double> products(std::vector<double> left, const std::vector<double>& right) {
  std::ranges::transform(left, right, left.begin(), std::multiplies());
  return left;
}

/// 0 where the bottom is.
inline std::vector<double> quotients(std::vector<double> tops, const std::vector<double>& bottoms) {
  std::ranges::transform(tops, bottoms, tops.begin(),
                         [](double top, double bottom) { return bottom == 0 ? 0 : top / bottom; });
  return tops;
}

}  // namespace cometune::target
