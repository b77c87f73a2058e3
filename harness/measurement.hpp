#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <tuple>
#include <vector>

#include "cometune/kernels/family/trial.hpp"

namespace cometune::harness {

inline constexpr double not_measured = std::numeric_limits<double>::quiet_NaN();
inline constexpr double unlimited = std::numeric_limits<double>::infinity();

/// Samples are taken until the median is known well enough or time is up.
struct StoppingRule {
  double tolerance = 0.01;  ///< on half the width of the median's 95% interval, over the median
  double seconds = 0.1;
  int least_samples = 2;
  int most_samples = 50;
};

enum class Verification {
  done,      ///< by an earlier evaluation, so only time it
  standard,  ///< on the trial's cheap cases
  complete,  ///< on all of them
};

/// How one candidate is to be evaluated.
struct Protocol {
  Verification verification = Verification::standard;
  StoppingRule stopping;
  bool cold = false;    ///< flush the cache before each sample
  bool energy = false;  ///< also measure the energy, which takes some tenths of a second
  bool time_if_inaccurate = false;        ///< baselines are timed whatever their error
  bool keep_plan = false;                 ///< it will be timed again soon
  double drop_above_seconds = unlimited;  ///< a candidate this slow gets no more attention
};

enum class Outcome {
  measured,
  dropped,  ///< right on the first case, and too slow to be worth the others
  inaccurate,
  failed,  ///< it threw, or the device reported an error
  out_of_memory,
  crashed,
  hung,
};

struct Readings {
  double core_hertz = not_measured;
  double memory_hertz = not_measured;
  std::uint64_t throttling = 0;  ///< NVML's bits; see `throttling_reasons`
  /// On a CPU: a fixed loop's time on the slowest and on the quickest thread, which tells how fast
  /// the machine itself is just now.
  double yardstick_seconds = not_measured;
  double quickest_yardstick_seconds = not_measured;
  /// With several threads: how long a cache line takes from one to the next.
  double handover_seconds = not_measured;
};

struct Measurement {
  Outcome outcome = Outcome::measured;
  std::string message;           ///< what went wrong
  kernels::Deviation deviation;  ///< the worst over the kinds of data
  std::vector<double> samples;   ///< seconds for one application
  double update_seconds = 0;     ///< for one change of the matrices
  double joules = not_measured;  ///< for one application and its share of an update
  std::uint64_t plan_bytes = 0;
  Readings readings;
  double planning_seconds = 0;
  double verifying_seconds = 0;
  /// When timed again on a CPU: the share of the time that other processes may have taken.
  double contention = 0;

  /// The median application and its share of an update; infinite if it was not timed.
  double total_seconds(std::int64_t applications_per_update) const;

  static auto fields(auto& self) {
    auto& [outcome, message, deviation, samples, update, joules, bytes, readings, planning,
           verifying, contention] = self;
    return std::tie(outcome, message, deviation, samples, update, joules, bytes, readings, planning,
                    verifying, contention);
  }
};

/// The most that this device was seen to do.
struct Ceilings {
  double copy_bytes_per_second = not_measured;  ///< bytes read plus bytes written
  double read_bytes_per_second = not_measured;
  double fp32_flops_per_second = not_measured;
  double fp64_flops_per_second = not_measured;  ///< on tensor cores, if that is faster
  double fp16_flops_per_second = not_measured;  ///< on tensor cores
};

std::string name_of(Outcome outcome);

/// Throws InputError for a name that `name_of` does not give.
Outcome parse_outcome(const std::string& name);

std::vector<std::string> throttling_reasons(std::uint64_t bits);

}  // namespace cometune::harness
