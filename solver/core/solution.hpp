#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cometune/solver/core/iteration.hpp"
#include "cometune/solver/response/library_cache.hpp"
#include "cometune/tuning/profiles/choice.hpp"

namespace cometune::core {

/// Neutrons per fission neutron born: production / k = absorption + leakage = 1.
struct Balance {
  double production = 0;
  double absorption = 0;
  double leakage = 0;

  double k() const { return production / (absorption + leakage); }
};

/// What happens in the meshes, per fission neutron born in the core. In 2-D, all is per cm of
/// height. Meshes are in the problem's order, and faces in the core's frame.
struct Rates {
  Balance balance;
  std::vector<double> production;  ///< [mesh]
  std::vector<double> absorption;  ///< [mesh]
  std::vector<double> flux;        ///< [mesh][group], the mean over the mesh, 1/cm²
  std::vector<double> incoming;    ///< [mesh][face][group], neutrons
  std::vector<double> fissions;    ///< each mesh's fuel pins in turn, in the order of its type
};

struct KernelChoice {
  std::string kernel;       ///< the variant's name
  std::string description;  ///< with its settings
  profiles::Match match = profiles::Match::cost_model;
  std::string reason;
  std::string profile;  ///< a path, or empty
};

struct Solution {
  double k = 0;
  double k_sigma = 0;
  Ending ending = Ending::stalled;
  Distance distance;
  std::vector<OuterIteration> history;
  Rates rates;

  std::string method;  ///< that gave the answer, which after a stall is not the one asked for
  KernelChoice kernel;
  KernelChoice low_order_kernel;
  std::int64_t applications = 0;
  std::int64_t low_order_applications = 0;
  double solve_seconds = 0;
  response::LibraryWork library;
  std::vector<std::string> library_files;  ///< by mesh type

  bool converged() const { return ending == Ending::converged; }
};

}  // namespace cometune::core
