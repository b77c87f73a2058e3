#include "cometune/solver/results/bounds.hpp"

#include <algorithm>
#include <cmath>

namespace cometune::results {

double student_factor(int samples) {
  // The series in 1/ν of Abramowitz and Stegun, 26.7.5, for the normal quantile 1.95996.
  const double inverse = 1.0 / (samples - 1);
  return 1.95996 + inverse * (2.37227 + inverse * (2.8225 + inverse * (2.5558 + inverse * 1.5895)));
}

std::optional<double> highest_pin_bound(const Powers& powers, std::span<const double> sigmas,
                                        int samples, std::span<const double> errors) {
  const double peak = powers.highest.power;
  if (powers.slices.empty() || !(peak > 0)) {
    return std::nullopt;
  }
  const double t = student_factor(samples);
  int rivals = 0;
  for (std::size_t slice = 0; slice < sigmas.size(); ++slice) {
    const double reach = powers.slices[slice] * (1 + 2 * t * sigmas[slice]);
    rivals += int{powers.may_peak[slice] && reach >= peak};
  }
  const double z = std::sqrt(t * t + 2 * std::log(std::max(rivals, 1)));

  double lowest = 0;
  double highest = peak;
  for (std::size_t slice = 0; slice < sigmas.size(); ++slice) {
    if (powers.may_peak[slice] && powers.slices[slice] > 0) {
      const double error = errors[slice];
      lowest = std::max(lowest, powers.slices[slice] * (1 - z * sigmas[slice] - error));
      highest = std::max(highest, powers.slices[slice] * (1 + t * sigmas[slice] + error));
    }
  }
  return std::max(peak - lowest, highest - peak) / peak;
}

}  // namespace cometune::results
