#pragma once

#include <memory>
#include <span>
#include <string>

#include "cometune/tuning/bench/row.hpp"
#include "cometune/tuning/session.hpp"

namespace cometune::tuning {

struct TimerOptions {
  double seconds = 1;  ///< the most to spend on a row's samples, given three rounds
  bool energy = true;
};

/// Times rows with Google Benchmark. A round of samples in the worker is one of its repetitions,
/// and it interleaves the rounds of the rows at random.
class Timer {
 public:
  Timer();
  ~Timer();

  /// Verifies each row, and then times those that ran. All their plans exist at once if they fit.
  void time(Session& session, std::span<Row> rows, const TimerOptions& options);

  /// All rounds so far, in Google Benchmark's own JSON.
  std::string google_benchmark_json(const harness::Facts& provenance) const;

 private:
  class Collector;
  std::unique_ptr<Collector> collector_;
};

}  // namespace cometune::tuning
