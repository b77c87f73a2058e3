#include "cometune/solver/comet/response/k_grid.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "cometune/base/error.hpp"

namespace cometune::response {
namespace {

constexpr double step_ratio = 1.01;

}  // namespace

std::vector<double> KGrid::weights(double k) const {
  std::vector<double> lagrange(nodes.size(), 1);
  for (int node = 0; node < size(); ++node) {
    for (int other = 0; other < size(); ++other) {
      if (other != node) {
        lagrange[node] *= (1 / k - 1 / nodes[other]) / (1 / nodes[node] - 1 / nodes[other]);
      }
    }
  }
  return lagrange;
}

std::vector<double> KGrid::slope_weights(double k) const {
  const double step = 1e-5 * k;
  std::vector<double> slopes = weights(k + step);
  const std::vector<double> below = weights(k - step);
  for (int node = 0; node < size(); ++node) {
    slopes[node] = (slopes[node] - below[node]) / (2 * step);
  }
  return slopes;
}

double KGrid::interpolation_error(double k) const {
  if (bare_k == 0) {
    return 0;
  }
  // The fission-born part of a response goes as 1 / (k − bare k), for which the error is exact.
  double error = k / bare_k - 1;
  for (const double node : nodes) {
    error *= (1 / k - 1 / node) / (1 / bare_k - 1 / node);
  }
  return std::fabs(error);
}

KGrid make_k_grid(double reference, double bare_k) {
  COMETUNE_ASSERT(bare_k <= highest_bare_ratio * reference);
  constexpr double tolerance = 2e-5;
  // Never below a hundredth, in case a pilot run saw no second generation at all.
  KGrid grid{.reference = reference,
             .lowest = (1 - k_span) * reference,
             .highest = (1 + k_span) * reference,
             .bare_k = std::max(bare_k, 0.01 * reference)};
  const double middle = (1 / grid.lowest + 1 / grid.highest) / 2;
  const double half_width = 1 / grid.lowest - middle;
  for (int count = 3;; ++count) {
    grid.nodes.clear();
    for (int node = 0; node < count; ++node) {
      const double cosine = std::cos(std::numbers::pi * (node + 0.5) / count);
      grid.nodes.push_back(1 / (middle + half_width * cosine));
    }
    if (grid.interpolation_error(grid.highest) <= tolerance) {
      return grid;
    }
  }
}

int nearest_k_step(double k) {
  return static_cast<int>(std::lround(std::log(k) / std::log(step_ratio)));
}

double k_of_step(int step) {
  return std::pow(step_ratio, step);
}

}  // namespace cometune::response
