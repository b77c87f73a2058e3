#pragma once

#include <cstdint>
#include <optional>

#include "cometune/kernels/device.hpp"
#include "cometune/ranks/team.hpp"
#include "cometune/solver/model/problem.hpp"
#include "cometune/solver/reference/estimate.hpp"
#include "cometune/solver/response/reporter.hpp"

namespace cometune::reference {

struct Settings {
  std::int64_t histories = 0;  ///< to count, at least
  std::uint64_t seed = 1;
  std::optional<int> settling_generations;  ///< unless given, chosen from the core
  response::Reporter reporter;
  ranks::Team* team = &ranks::alone();
};

/// Whole-core Monte Carlo power iteration. See docs/reference.md. Of a team, only the lead gets
/// the answer.
Estimate run_monte_carlo(const model::Problem& problem, kernels::Device& device,
                         const Settings& settings);

}  // namespace cometune::reference
