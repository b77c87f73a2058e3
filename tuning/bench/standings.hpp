#pragma once

#include <string>
#include <vector>

#include "cometune/tuning/bench/bench.hpp"

namespace cometune::tuning {

/// The fastest of some set of baselines.
struct Rival {
  std::string name;  ///< a baseline's, or "cublas-same-precision" or "cublas-meeting-class"
  const Row* row = nullptr;
  double speedup = 0;  ///< its time over ours, each with its share of an update
};

/// How our own best kernel stands. It points into the results it was made from.
struct Standings {
  const Row* ours =
      nullptr;  ///< the tuned row, or the one beside a tuned baseline; null if neither
  std::vector<Rival> rivals;
};

Standings standings_of(const WorkloadResults& results);

/// Of a row that was timed.
double median_seconds(const Row& row);

}  // namespace cometune::tuning
