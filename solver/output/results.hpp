#pragma once

#include <filesystem>
#include <string>

#include "cometune/solver/core/solution.hpp"
#include "cometune/solver/output/powers.hpp"

namespace cometune::output {

inline constexpr int results_format_version = 1;

/// How a result came about.
struct Origin {
  std::string version;
  std::string commit;
  std::string command;
  std::string device;
  std::string precision;
};

/// All that a solve writes. See docs/results-format.md.
struct Results {
  const model::Problem& problem;
  const core::Solution& solution;
  Powers powers;
  Origin origin;
};

/// The content of summary.json.
std::string summary_json(const Results& results);

void write_results_h5(const std::filesystem::path& path, const Results& results);

/// Writes results.h5, summary.json and pin_powers.csv. Earlier files stay until all three new ones
/// are whole.
void write_results(const std::filesystem::path& folder, const Results& results);

}  // namespace cometune::output
