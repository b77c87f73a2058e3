#pragma once

#include <vector>

#include "cometune/solver/model/problem.hpp"

namespace cometune::transport {

/// What a short Monte Carlo power iteration finds. It is good to a percent or two and only steers
/// the generation of responses; it is the same for every seed and thread count.
struct PilotResult {
  double k = 0;
  std::vector<double> leakage;  ///< by group, per source neutron
};

PilotResult pilot_core(const model::Problem& problem);

/// For one mesh that fissions, with vacuum all round.
PilotResult pilot_bare_mesh(const model::MeshType& type);

}  // namespace cometune::transport
