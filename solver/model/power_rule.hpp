#pragma once

#include <span>
#include <vector>

#include "cometune/solver/model/problem.hpp"

namespace cometune::model {

/// Which materials are fuel, and what their power follows. Both depend on the rest of the core.
struct PowerRule {
  /// By group. A material that stays below this nu_fission in all, such as a fission chamber, is
  /// not fuel unless it says so.
  std::vector<double> least_fuel;
  /// Some fuel has no `fission`, so none uses it: fissions and neutrons cannot be compared.
  bool follows_nu_fission = false;

  bool is_trace(const Material& material) const;

  /// Takes account of a core's materials. True if they must then be read again.
  bool learn_from(std::span<const MeshType> types);
};

/// The first fuel in a core whose power follows nu_fission, or null.
const Material* fuel_without_fission(std::span<const MeshType> types);

}  // namespace cometune::model
