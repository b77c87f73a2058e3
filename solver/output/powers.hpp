#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cometune/solver/model/problem.hpp"

namespace cometune::output {

/// One fuel pin in one coarse mesh.
struct PinPower {
  int mesh = 0;
  int layer = 0;
  double x = 0;
  double y = 0;
  double z = 0;
  double power = 0;
};

/// Fission rates per unit height. Over the pins, and over the meshes with fuel, the mean weighted
/// by height is 1.
struct Powers {
  std::vector<PinPower> pins;
  std::vector<double> meshes;  ///< 0 without fuel
  /// Standard deviations of the two, or empty where they are not known.
  std::vector<double> pin_sigmas;
  std::vector<double> mesh_sigmas;
};

/// `fissions` holds each mesh's pins in turn, as Rates::fissions does.
Powers powers_of(const model::Problem& problem, const std::vector<double>& fissions);

std::string pin_powers_csv(const Powers& powers);

}  // namespace cometune::output
