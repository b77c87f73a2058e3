#include "cometune/solver/core/settings.hpp"

namespace cometune::core {

const std::vector<std::string>& method_names() {
  static const std::vector<std::string> names{"two-level", "arnoldi", "chebyshev", "power"};
  return names;
}

const std::vector<std::string>& precision_names() {
  static const std::vector<std::string> names{"single", "mixed", "double"};
  return names;
}

Criteria default_criteria(kernels::Precision numbers) {
  if (numbers == kernels::Precision::float32) {
    return {.thresholds = Thresholds{.currents = 2e-6, .eigenvalue = 1e-5}};
  }
  return {};
}

Criteria criteria_for(double tolerance, kernels::Precision numbers) {
  Criteria criteria{.tolerance = tolerance};
  if (numbers == kernels::Precision::float32) {
    criteria.rounding = {.currents = 2e-7, .eigenvalue = 2e-6};
  }
  return criteria;
}

}  // namespace cometune::core
