#include "cometune/harness/testbed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "cometune/base/error.hpp"
#include "cometune/base/stopwatch.hpp"
#include "cometune/harness/contention.hpp"
#include "cometune/harness/roofline.hpp"
#include "cometune/harness/statistics.hpp"

namespace cometune::harness {
namespace {

/// Shorter samples would mostly measure the clock, so quick applications are timed in batches.
constexpr double shortest_sample_seconds = 200e-6;

/// An application this long has warmed the device up by itself, and is not repeated lightly.
constexpr double long_application_seconds = 0.02;

}  // namespace

/// One plan's way through the protocol. All timing is on the trial's first case.
class Testbed::Evaluation {
 public:
  Evaluation(Testbed& testbed, kernels::TrialPlan& plan, Memory memory, const Protocol& protocol,
             Measurement& result)
      : testbed_(testbed),
        trial_(*testbed.trial_),
        task_(testbed.task_),
        plan_(plan),
        memory_(memory),
        protocol_(protocol),
        result_(result) {}

  void verify_and_time() {
    const std::vector<kernels::Trial::Case> cases = trial_.cases();
    for (int index = 0; index < cases.size(); ++index) {
      if (cases[index].is_costly && protocol_.verification != Verification::complete) {
        continue;
      }
      if (!verify(index, cases[index].when) || (index == 0 && drop_if_slow())) {
        return;
      }
    }
    load(0);
    time_update(3);
    take_samples(last_application_);
    // A plan that spoils its input or keeps state is right the first time only.
    judge("after repeated applications");
    finish();
  }

  void time_again(bool is_new) {
    if (is_new) {
      load(0);
      time_update(1);
      apply();
    }
    const bool is_on_cpu = task_.device().info().kind == DeviceKind::cpu;
    const Readings before = is_on_cpu ? testbed_.instruments_.read_sensors() : Readings();
    const ContentionMeter meter;
    if (apply() >= long_application_seconds && !protocol_.cold) {
      result_.samples.push_back(last_application_);
    }
    take_samples(last_application_);
    if (task_.work().applications_per_update > 0) {
      time_update(3);
    }
    result_.contention = is_on_cpu ? meter.share() : 0;
    finish();
    // A neighbour pauses now and then, so one free moment does not show that the round was free.
    double& yardstick = result_.readings.yardstick_seconds;
    yardstick = std::fmax(yardstick, before.yardstick_seconds);
  }

 private:
  double time(const std::function<void()>& work) {
    testbed_.announce_(Turn::candidate);
    return testbed_.instruments_.time(work);
  }

  double apply(int times = 1) {
    const double seconds = time([&] {
      for (int repeat = 0; repeat < times; ++repeat) {
        plan_.apply();
      }
    });
    last_application_ = seconds / times;
    return last_application_;
  }

  void time_update(int times) {
    std::vector<double> samples;
    do {
      samples.push_back(time([&] { plan_.update(); }));
    } while (std::ssize(samples) < times && samples.back() < long_application_seconds);
    result_.update_seconds = median(samples);
  }

  void load(int index) {
    testbed_.announce_(Turn::harness);
    trial_.load(index, memory_);
  }

  /// Returns whether the evaluation goes on.
  bool judge(const std::string& when) {
    const kernels::Deviation deviation = trial_.check();
    kernels::Deviation& worst = result_.deviation;
    worst.error = std::max(worst.error, deviation.error);
    worst.bias = std::abs(deviation.bias) > std::abs(worst.bias) ? deviation.bias : worst.bias;
    if (result_.outcome == Outcome::measured && !deviation.meets(task_.accuracy())) {
      result_.outcome = Outcome::inaccurate;
      result_.message = std::isfinite(deviation.error)
                            ? fmt::format("error {:.1e} and bias {:.1e} {}", deviation.error,
                                          deviation.bias, when)
                            : fmt::format("an output is unwritten or not finite {}", when);
    }
    return result_.outcome == Outcome::measured || protocol_.time_if_inaccurate;
  }

  bool verify(int index, const std::string& when) {
    const ScopedTimer timer(result_.verifying_seconds);
    load(index);
    time_update(1);
    trial_.poison_output();
    apply();
    return judge(when);
  }

  /// The first application may have loaded code, so a close or quick loser gets a second chance.
  bool drop_if_slow() {
    if (protocol_.drop_above_seconds == unlimited) {
      return false;
    }
    const std::int64_t per_update = task_.work().applications_per_update;
    if (per_update > 0) {
      time_update(3);
    }
    const int batch = batch_for(sample(1));
    result_.samples = {last_application_};
    while (result_.total_seconds(per_update) > protocol_.drop_above_seconds) {
      if (result_.samples.size() == 3 || last_application_ > long_application_seconds) {
        result_.outcome = result_.outcome == Outcome::measured ? Outcome::dropped : result_.outcome;
        result_.plan_bytes = plan_.bytes();
        return true;
      }
      result_.samples.push_back(sample(batch));
    }
    result_.samples.clear();
    return false;
  }

  int batch_for(double seconds) const {
    return protocol_.cold
               ? 1
               : static_cast<int>(std::clamp(shortest_sample_seconds / seconds, 1.0, 1000.0));
  }

  double sample(int batch) {
    if (protocol_.cold) {
      testbed_.instruments_.flush_cache();
    }
    return apply(batch);
  }

  /// `previous` is the time of the application that has just run.
  void take_samples(double previous) {
    const Stopwatch stopwatch;
    if (previous < long_application_seconds) {
      do {
        previous = apply(batch_for(previous));
      } while (stopwatch.seconds() < 0.1 * std::min(protocol_.stopping.seconds, 0.05));
    }
    const int batch = batch_for(previous);
    while (!is_enough(protocol_.stopping, result_.samples, previous + stopwatch.seconds())) {
      result_.samples.push_back(sample(batch));
    }
  }

  void finish() {
    result_.readings = testbed_.instruments_.read_sensors();
    result_.plan_bytes = plan_.bytes();
    const double seconds = median(result_.samples);
    if (protocol_.cold && beats_the_hardware(testbed_.demand_, task_.device().info(), seconds)) {
      throw Failure(fmt::format(
          "{:.4g} ms from a cold cache beats the device's peak bandwidth, so it cannot be right",
          1e3 * seconds));
    }
    if (protocol_.energy) {
      const std::int64_t per_update = task_.work().applications_per_update;
      const int batch = static_cast<int>(std::clamp(2e-3 / seconds, 1.0, 1000.0));
      result_.joules = testbed_.instruments_.measure_energy([&] { apply(batch); }) / batch;
      if (per_update > 0 && result_.update_seconds > 0.01 * seconds * per_update) {
        result_.joules += testbed_.instruments_.measure_energy([&] {
          time([&] { plan_.update(); });
        }) / per_update;
      }
    }
  }

  Testbed& testbed_;
  kernels::Trial& trial_;
  const kernels::Task& task_;
  kernels::TrialPlan& plan_;
  Memory memory_;
  const Protocol& protocol_;
  Measurement& result_;
  double last_application_ = 0;
};

Testbed::Testbed(const kernels::Task& task, Instruments& instruments, std::uint64_t seed,
                 std::function<void(Turn)> announce)
    : task_(task),
      instruments_(instruments),
      announce_(std::move(announce)),
      demand_(task.family().demand(task)),
      trial_(task.family().make_trial(task, seed)) {
  trial_->load(0, Memory::explicit_copies);
}

Measurement Testbed::attempt(const kernels::Candidate& candidate, const Protocol& protocol) {
  const Memory memory = kernels::memory_of(candidate.settings);
  const PlanKey key{candidate.variant, candidate.settings};
  announce_(Turn::harness);
  trial_->load(0, memory);

  Measurement result;
  const bool is_new = !plans_.contains(key);
  if (is_new) {
    // Linux grants more memory than it has, so kept plans must go before it runs out.
    const double likely_bytes =
        1.25 * demand_.matrix_bytes + 4 * (demand_.least_bytes - demand_.matrix_bytes);
    if (task_.device().free_bytes() < likely_bytes) {
      drop_plans();
    }
    announce_(Turn::candidate);
    const Stopwatch stopwatch;
    auto plan = trial_->make_plan(candidate);
    plans_.emplace(key, KeptPlan{std::move(plan), stopwatch.seconds()});
  }
  const KeptPlan& kept = plans_.at(key);
  result.planning_seconds = kept.planning_seconds;
  Evaluation evaluation(*this, *kept.plan, memory, protocol, result);
  if (protocol.verification == Verification::done) {
    evaluation.time_again(is_new);
  } else {
    evaluation.verify_and_time();
  }
  return result;
}

Measurement Testbed::evaluate(const kernels::Candidate& candidate, const Protocol& protocol) {
  Measurement result;
  try {
    result = attempt(candidate, protocol);
  } catch (const OutOfMemory& error) {
    result = {.outcome = Outcome::out_of_memory, .message = error.what()};
  } catch (const std::bad_alloc&) {
    result = {.outcome = Outcome::out_of_memory, .message = "the host's memory ran out"};
  } catch (const std::exception& error) {
    result = {.outcome = Outcome::failed, .message = error.what()};
  }
  if (!protocol.keep_plan || result.samples.empty()) {
    plans_.erase({candidate.variant, candidate.settings});
  }
  if (result.outcome == Outcome::out_of_memory && !plans_.empty()) {
    drop_plans();
    return evaluate(candidate, protocol);
  }
  if (result.outcome != Outcome::measured && result.outcome != Outcome::dropped) {
    trial_->distrust();
  }
  return result;
}

}  // namespace cometune::harness
