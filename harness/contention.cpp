#include "cometune/harness/contention.hpp"

#include <omp.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <fstream>

namespace cometune::harness {
namespace {

/// How long this process' threads have been ready to run without a core. It is the second field of
/// each thread's schedstat (Linux, Documentation/scheduler/sched-stats.rst).
double seconds_waiting() {
  double total = 0;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
    double running_nanoseconds = 0;
    double waiting_nanoseconds = 0;
    std::ifstream(thread.path() / "schedstat") >> running_nanoseconds >> waiting_nanoseconds;
    total += 1e-9 * waiting_nanoseconds;
  }
  return total;
}

double seconds_running() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

}  // namespace

ContentionMeter::ContentionMeter()
    : waiting_seconds_(seconds_waiting()), running_seconds_(seconds_running()) {}

double ContentionMeter::share() const {
  const double elapsed = stopwatch_.seconds();
  const double running = seconds_running() - running_seconds_;
  const double waiting = seconds_waiting() - waiting_seconds_;
  // Our threads also wait for one another. Others had at most what we left of the cores.
  const double left_to_others = omp_get_num_procs() * elapsed - running;
  return std::clamp(std::min(waiting, left_to_others) / elapsed, 0.0, 1.0);
}

}  // namespace cometune::harness
