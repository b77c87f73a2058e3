#pragma once

#include <string>

#include "cometune/tuning/bench/bench.hpp"

namespace cometune::cli {

/// One workload's results, for a terminal.
std::string bench_table(const tuning::WorkloadResults& results, const harness::Ceilings& ceilings);

}  // namespace cometune::cli
