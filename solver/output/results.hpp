#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cometune/solver/core/solution.hpp"
#include "cometune/solver/output/powers.hpp"
#include "cometune/solver/reference/estimate.hpp"

namespace cometune::output {

inline constexpr int results_format_version = 1;

/// How a result came about.
struct Origin {
  std::string version;
  std::string commit;
  std::string command;
  std::string device;
};

/// The core's thermal power, for results in absolute units.
struct Rating {
  double watts = 0;  ///< of the part that the problem models; in 2-D, per cm of height
  double mev_per_fission = 200;

  /// The factor from rates per fission neutron to rates per second. It is unknown where the fuel
  /// has no `fission` cross section to count fissions by.
  std::optional<double> neutrons_per_second(const model::Problem& problem,
                                            const core::Rates& rates) const;
};

/// All that `solve` or `reference` writes. See docs/results-format.md.
struct Results {
  const model::Problem& problem;
  double k = 0;
  double k_sigma = 0;
  bool converged = false;
  const core::Rates& rates;
  Powers powers;
  Origin origin;
  /// One of these two is set.
  const core::Solution* solution = nullptr;
  const reference::Estimate* estimate = nullptr;
  std::optional<Rating> rating;
  std::vector<std::string> warnings;  ///< all that the run gave
};

Results results_of(const model::Problem& problem, const core::Solution& solution, Origin origin);
Results results_of(const model::Problem& problem, const reference::Estimate& estimate,
                   Origin origin);

/// Lines for the terminal: the title, k, the balance and the highest pin power.
std::string headline(const Results& results);

/// The content of summary.json.
std::string summary_json(const Results& results);

void write_results_h5(const std::filesystem::path& path, const Results& results);

}  // namespace cometune::output
