#include "cometune/solver/model/materials/binned_scattering.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "cometune/solver/model/materials/legendre.hpp"

namespace cometune::model {

std::vector<double> legendre_moments(std::span<const double> values, Binning binning, int order) {
  // Half of Gauss' six points and weights, which are exact up to degree 11.
  constexpr std::array<std::pair<double, double>, 3> gauss{
      {{0.2386191860831969, 0.4679139345726910},
       {0.6612093864662645, 0.3607615730481386},
       {0.9324695142031521, 0.1713244923791704}}};
  const bool is_tabular = binning == Binning::tabular;
  const int steps = static_cast<int>(values.size()) - int{is_tabular};
  const double width = 2.0 / steps;
  std::vector<double> moments(order + 1);
  for (int step = 0; step < steps; ++step) {
    for (const auto& [point, weight] : gauss) {
      for (const double place : {(1 - point) / 2, (1 + point) / 2}) {
        const double density =
            is_tabular ? std::lerp(values[step], values[step + 1], place) : values[step] / width;
        const double share = density * weight * width / 2;
        for_each_legendre(order, (step + place) * width - 1,
                          [&](int degree, double value) { moments[degree] += share * value; });
      }
    }
  }
  for (double& moment : moments) {
    // Rounding would make an even spread of angles anisotropic.
    moment = std::fabs(moment) < 1e-12 * std::fabs(moments[0]) ? 0 : moment;
  }
  return moments;
}

}  // namespace cometune::model
