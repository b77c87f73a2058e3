#pragma once

#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cometune/harness/measurement.hpp"
#include "cometune/tuning/profiles/configuration.hpp"
#include "cometune/tuning/worker/channel.hpp"

namespace cometune::tuning {

struct WorkerOptions {
  /// A program that calls `serve`. The default is this program's hidden command.
  std::vector<std::string> command{"/proc/self/exe", "worker"};
  /// Those of the registry's users' kernels. They follow the command, for the program to load.
  std::vector<std::string> files;
  /// How long one step of a candidate may take; 0 for 10 s plus a generous time for its flops.
  double timeout_seconds = 0;
  std::uint64_t seed = 1;  ///< of the data
};

/// Runs candidates in another process, under a watchdog. That process keeps its data from one
/// candidate to the next, and is replaced after any fault that could have harmed it.
class Worker {
 public:
  explicit Worker(WorkerOptions options = {}) : options_(std::move(options)) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { stop(); }

  /// A candidate's crash or hang is an outcome. Throws Failure if the task's data do not fit.
  harness::Measurement evaluate(const kernels::Task& task,
                                const profiles::Configuration& configuration,
                                const harness::Protocol& protocol);

  /// Does ahead of time what the first evaluation of this task would have to do.
  void load(const kernels::Task& task);

  /// Frees the plans that were kept for timing again.
  void drop_plans();

  /// Frees all data first, to make room.
  harness::Ceilings measure_ceilings(const DeviceInfo& device);

  const WorkerOptions& options() const { return options_; }

 private:
  /// An answer's body, or what went wrong instead.
  struct Reply {
    harness::Outcome outcome = harness::Outcome::measured;
    std::string text;
  };

  Reply ask(const Message& message);
  std::string ask_or_throw(const Message& message);
  double timeout_seconds() const;
  void start();
  /// Returns the process' wait status.
  int stop();

  WorkerOptions options_;
  pid_t process_ = 0;
  std::optional<Channel> channel_;
  std::optional<kernels::Task> loaded_;
};

/// The worker's side: answers until the tuner goes away, and returns an exit status.
/// It is the whole life of its process, whose limits and signals it sets.
int serve(const kernels::Registry& registry);

}  // namespace cometune::tuning
