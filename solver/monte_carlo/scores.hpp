#pragma once

#include <array>
#include <vector>

#include "cometune/solver/monte_carlo/estimate.hpp"
#include "cometune/solver/monte_carlo/running_mean.hpp"
#include "cometune/solver/transport/core_tables.hpp"

namespace cometune::monte_carlo {

/// The tallies of independent populations. Their scatter gives standard deviations that hold
/// however strongly one generation follows the last.
class Scores {
 public:
  Scores(const model::Problem& problem, const transport::CoreTables& core, int populations);

  /// Adds tallies from the first (0) or the second (1) half of the counted generations.
  void add(int population, int half, const std::vector<double>& tallies);

  /// Over the populations, which have counted that many histories in all.
  RunningMean k(std::int64_t histories) const;

  results::Rates rates(double histories) const;

  /// Fills in k, the rates, their noise and whether the source had settled. `estimate.histories`
  /// must be set.
  void finish(Estimate& estimate) const;

 private:
  /// Production, times 1, x, y, z, x², y² and z² of its mesh.
  using SourceMoments = std::array<double, 7>;

  void find_noise(Estimate& estimate) const;
  bool drifts() const;

  const model::Problem& problem_;
  const transport::CoreTables& core_;
  std::vector<std::vector<double>> tallies_;           ///< [population][row]
  std::vector<std::array<SourceMoments, 2>> moments_;  ///< [population][half]
};

}  // namespace cometune::monte_carlo
