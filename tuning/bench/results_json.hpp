#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cometune/tuning/bench/bench.hpp"
#include "cometune/tuning/profiles/stored_json.hpp"

namespace cometune::tuning {

/// All that one run of `bench` found.
struct BenchResults {
  harness::Facts provenance;
  harness::Ceilings ceilings;
  bool cold = false;
  std::vector<WorkloadResults> workloads;
};

/// In GB/s and GFLOP/s.
profiles::Json describe_ceilings(const harness::Ceilings& ceilings);

std::string to_json_text(const BenchResults& results);

/// What `compare` needs of a results file.
struct StoredTimes {
  std::string device;
  std::map<std::string, std::vector<double>> rounds_ms;  ///< by the row's name
  std::map<std::string, bool> meets_class;
  std::vector<std::string> failed;  ///< the names of rows that could not be timed
};

/// Throws InputError.
StoredTimes read_times(const std::filesystem::path& path);

}  // namespace cometune::tuning
