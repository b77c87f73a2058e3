#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cometune/solver/model/problem.hpp"
#include "cometune/solver/results/rates.hpp"

namespace cometune::results {

/// A place with less than this part of the fullest one's fuel is too noisy to be named a peak.
constexpr double least_fullness = 0.1;

/// One fuel pin in one coarse mesh, or in one slice of it.
struct PinPower {
  int mesh = 0;
  int layer = 0;
  double x = 0;
  double y = 0;
  double z = 0;
  double power = 0;   ///< of the whole pin, however little of it lies in the mesh
  double sigma = 0;   ///< of `power`, or 0 where that is not known
  double share = 1;   ///< of the pin's cross-section that lies in the mesh
  double length = 1;  ///< of its fuel there, in cm; 1 in 2-D
};

/// One slice through the whole core.
struct Level {
  double z = 0;
  double height = 0;  ///< the part of its thickness that has fuel
  double power = 0;
};

/// The highest power over the mean, of four ways to add up the fissions.
struct Peaking {
  double total = 0;       ///< slices of pins (F_Q)
  double pin_column = 0;  ///< pins over the core's whole height (F_ΔH)
  double assembly = 0;    ///< places in the map over the whole height
  double axial = 0;       ///< slices through the whole core, per unit height of fuel
  /// [row][column]: the powers of the places that have fuel, with a mean of 1.
  std::vector<std::vector<std::optional<double>>> assemblies;
};

/// Fission rates per unit length of whole pins. The mean weighted by share and length is 1, and so
/// is the mean of the meshes with fuel and of the levels, weighted by height. Means are over the
/// whole core, so a mesh counts as often as it has copies.
struct Powers {
  std::vector<PinPower> pins;
  std::vector<double> fissions;  ///< by pin, in the part of it that its mesh holds
  std::vector<double> slices;    ///< as Rates::fissions; 0 where the pin has no fuel
  std::vector<bool> may_peak;    ///< by slice: it has enough fuel to be named the highest
  std::vector<double> meshes;    ///< 0 without fuel
  std::vector<Level> levels;     ///< those with fuel, from the bottom
  PinPower highest;              ///< among the slices
  PinPower lowest;
  double highest_level = 0;
  Peaking peaking;  ///< zeros without pins
  /// Standard deviations, or empty where they are not known.
  std::vector<double> slice_sigmas;
  std::vector<double> mesh_sigmas;

  bool has_sigmas() const { return !mesh_sigmas.empty(); }
};

/// `noise` may be null.
Powers powers_of(const model::Problem& problem, const Rates& rates, const PowerNoise* noise);

double fissions_in_core(const model::Problem& problem, const Rates& rates);

/// The power above the middle of the fuel less that below it, as a share of all.
double axial_offset(const std::vector<Level>& levels);

/// Unconverged powers get a column that says so.
std::string pin_powers_csv(const Powers& powers, bool converged);

}  // namespace cometune::results
