#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cometune/ranks/communicator.hpp"
#include "cometune/tuning/profiles/choice.hpp"
#include "cometune/tuning/search/journal.hpp"
#include "cometune/tuning/worker/worker.hpp"

namespace cometune::tuning {

struct SessionOptions {
  Context context;
  const kernels::Registry* registry = &kernels::default_registry();  ///< as the worker has it
  std::string objective = "time";                                    ///< or "energy"
  bool cold = false;
  bool fresh = false;                           ///< forget the journal
  std::string command;                          ///< for the provenance
  ranks::Communicator* comm = &ranks::alone();  ///< whose other ranks `assist` the search
  bool force = false;                           ///< also replace a profile that was edited
};

struct SearchOptions {
  std::string strategy = "guided";
  double seconds = 0;
  /// A baseline's best setting is wanted even if it misses the class; its points get only a first
  /// look, because the one that is reported is verified then.
  bool for_baseline = false;
  std::vector<profiles::Configuration> try_first;
  /// Whether to go on past the time while nothing has worked. Without it, one point is still tried.
  bool insists = true;
};

/// The evaluations of one task, which all go through its journal in the cache.
class Session {
 public:
  Session(kernels::Task task, Worker& worker, SessionOptions options);

  /// Evaluates points that the journal lacks, until the strategy is done or time is up. Returns
  /// how many it evaluated.
  int search(const Space& space, const SearchOptions& options);

  /// The space's points that the journal has times for, best first.
  std::vector<Evaluation> ranking(const Space& space, bool with_inaccurate = false) const;

  /// Times the few best of a ranking again, in turns, so that drift favours none of them, and
  /// ranks them anew. Those that fail are left out.
  std::vector<Evaluation> race(std::vector<Evaluation> ranking, double seconds);

  /// Verifies a point completely, and journals the result.
  Evaluation confirm(const Point& point);

  /// Verifies `holder` and times it in turns with `challenger`. Returns its evaluation if it is
  /// sound and has not been beaten. The journal gets nothing of this.
  std::optional<Evaluation> defend(const Point& holder, const Point& challenger);

  /// The wall time that the journal's searches have spent on this space.
  double seconds_spent(const Space& space) const;

  const kernels::Task& task() const { return task_; }
  /// All that the registry has for the task.
  std::vector<const kernels::Kernel*> variants() const {
    return options_.registry->variants(task_);
  }

  /// The kernel that the task would run now.
  profiles::Choice present_choice() const {
    return profiles::choose_kernel(task_, options_.context, *options_.registry);
  }

  const Journal& journal() const { return journal_; }
  const SessionOptions& options() const { return options_; }
  Worker& worker() const { return worker_; }

 private:
  Evaluation evaluate(const Point& point, harness::Protocol protocol);
  /// Side by side, the first on this rank and each other on the next. `use` gets each as it comes.
  void evaluate_all(const std::vector<Point>& points, harness::Protocol protocol,
                    const std::function<void(int rank, Evaluation&)>& use);
  void score(Evaluation& evaluation);
  void record(const Evaluation& evaluation);
  bool minimises_energy() const { return options_.objective == "energy"; }

  kernels::Task task_;
  Worker& worker_;
  SessionOptions options_;
  Journal journal_;
  double watts_ = harness::not_measured;  ///< of the last candidate whose energy was measured
};

}  // namespace cometune::tuning
