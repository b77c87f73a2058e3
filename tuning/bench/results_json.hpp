#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cometune/base/stored_json.hpp"
#include "cometune/tuning/bench/bench.hpp"
#include "cometune/tuning/bench/gate.hpp"

namespace cometune::tuning {

/// All that one run of `bench` found.
struct BenchResults {
  harness::Facts provenance;
  harness::Ceilings ceilings;
  bool cold = false;
  std::vector<WorkloadResults> workloads;
};

/// In GB/s and GFLOP/s.
Json describe_ceilings(const harness::Ceilings& ceilings);

std::string to_json_text(const BenchResults& results);

/// What a comparison needs of a results file. Throws InputError.
StoredRun read_run(const std::filesystem::path& path);

}  // namespace cometune::tuning
