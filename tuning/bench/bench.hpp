#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cometune/harness/roofline.hpp"
#include "cometune/tuning/bench/timer.hpp"

namespace cometune::tuning {

struct BenchOptions {
  /// Whether to time the tuned plan and our best kernel.
  bool standings = true;
  double tune_seconds = 10;     ///< if there is no exact profile; 0 takes what a solve would run
  double baseline_seconds = 2;  ///< for searching each baseline's knobs, over all runs
  std::vector<const kernels::Kernel*> baselines;
  std::optional<Scope> candidates;  ///< further rows
  double candidates_seconds = harness::unlimited;
  TimerOptions timer;
};

struct WorkloadResults {
  std::string family;
  std::string workload;
  std::string name;  ///< starts the name of each row
  kernels::Accuracy accuracy = kernels::Accuracy::fp32;
  std::int64_t applications_per_update = 0;
  kernels::Demand demand;
  std::string profile_match;  ///< of the tuned row, if there is one
  /// Why the baselines are not at their best here, so that no ratio to them holds; mostly empty.
  std::string baseline_handicap;
  std::vector<Row> rows;
  std::vector<Omission> not_run;
  std::vector<Evaluation> history;  ///< the task's journal
  double seconds = 0;
};

/// Chooses and times the rows of one workload after another.
class Bench {
 public:
  explicit Bench(BenchOptions options) : options_(std::move(options)) {}

  WorkloadResults run(Session& session);

 private:
  void add_tuned(Session& session, WorkloadResults& results) const;
  void add_our_best(Session& session, WorkloadResults& results);
  void add_baseline(Session& session, const kernels::Kernel& variant, WorkloadResults& results);
  void time_candidates(Session& session, Space space, WorkloadResults& results);

  /// The best points of a space, after searching it for whatever is left of its time.
  std::vector<Evaluation> best_of(Session& session, const Space& space, bool for_baseline);

  BenchOptions options_;
  std::map<std::string, int> names_;
  /// What won on earlier workloads, which is a good first try on the next.
  std::map<std::string, profiles::Configuration> last_winners_;
};

}  // namespace cometune::tuning
