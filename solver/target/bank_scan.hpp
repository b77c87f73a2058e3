#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "cometune/solver/target/targeted_solver.hpp"

namespace cometune::target {

struct ScanPoint {
  double position = 0;
  double k = 0;
  double k_sigma = 0;
  std::optional<double> k_bound;  ///< where that position was audited, or Monte Carlo answered
  bool converged = false;
  bool misses_target = false;
  bool by_comet = false;
  int responses_made = 0;
};

/// Finds k at each position of a bank, in the order given. `read` gives the problem at a position.
///
/// The position in the middle is solved to the target. All others take its expansion and the same
/// response for the same mesh, so that noise and truncation mostly cancel in differences of k.
std::vector<ScanPoint> scan_bank(const std::function<model::Problem(double)>& read,
                                 const std::vector<double>& positions,
                                 const comet::SolveSettings& settings, const Target& target);

}  // namespace cometune::target
