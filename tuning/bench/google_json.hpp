#pragma once

#include <string>

#include "cometune/tuning/bench/results_json.hpp"

namespace cometune::tuning {

/// The results in Google Benchmark's JSON, with each round as one repetition.
std::string to_google_benchmark_json(const BenchResults& results);

}  // namespace cometune::tuning
