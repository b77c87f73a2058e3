#pragma once

#include <vector>

#include "cometune/base/reporter.hpp"
#include "cometune/solver/transport/generation.hpp"

namespace cometune::transport {

/// What a short Monte Carlo power iteration finds. It is good to a percent or two and only steers
/// the generation of responses; it is the same for every seed and thread count.
struct PilotResult {
  double k = 0;
  std::vector<double> leakage;  ///< by group, per source neutron
  std::vector<double> tallies;  ///< per source neutron, in the rows of the core's CoreTables
  std::vector<Birth> births;    ///< of the last generation
  std::vector<FissionSite> sites;
};

/// `effort` multiplies the neutrons of each generation. The reporter is polled between them.
PilotResult pilot_core(const model::Problem& problem, int effort = 1,
                       const Reporter& reporter = {});

/// For one mesh that fissions, with vacuum all round.
PilotResult pilot_bare_mesh(const model::MeshType& type);

/// The same for each of the chosen types, side by side. One without fuel has an empty result.
std::vector<PilotResult> pilot_bare_meshes(const std::vector<model::MeshType>& types,
                                           const std::vector<int>& chosen);

}  // namespace cometune::transport
