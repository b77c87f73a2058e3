#include "cometune/harness/testbed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "cometune/harness/contention.hpp"
#include "cometune/harness/roofline.hpp"
#include "cometune/harness/statistics.hpp"
#include "cometune/harness/stopwatch.hpp"
#include "cometune/kernels/error.hpp"
#include "cometune/kernels/registry.hpp"

namespace cometune::harness {
namespace {

/// Shorter samples would mostly measure the clock, so quick applications are timed in batches.
constexpr double shortest_sample_seconds = 200e-6;

/// An application this long has warmed the device up by itself, and is not repeated lightly.
constexpr double long_application_seconds = 0.02;

}  // namespace

/// One plan's way through the protocol. All timing is on positive data.
class Testbed::Evaluation {
 public:
  Evaluation(Testbed& testbed, kernels::Plan& plan, kernels::Memory memory,
             const Protocol& protocol, Measurement& result)
      : testbed_(testbed),
        data_(testbed.data_),
        request_(testbed.request_),
        plan_(plan),
        memory_(memory),
        protocol_(protocol),
        result_(result) {}

  void verify_and_time() {
    if (!verify(DataKind::positive) || drop_if_slow() || !verify(DataKind::mixed_signs) ||
        !verify(DataKind::scaled)) {
      return;
    }
    if (protocol_.verification == Verification::complete && !verify_completely()) {
      return;
    }
    load(DataKind::positive);
    time_update(3);
    take_samples(last_application_);
    // A plan that spoils its input or keeps state is right the first time only.
    judge(data_.check(), "after repeated applications");
    finish();
  }

  void time_again(bool is_new) {
    if (is_new) {
      load(DataKind::positive);
      time_update(1);
      apply();
    }
    const ContentionMeter meter;
    if (apply() >= long_application_seconds && !protocol_.cold) {
      result_.samples.push_back(last_application_);
    }
    take_samples(last_application_);
    if (request_.workload().applications_per_update > 0) {
      time_update(3);
    }
    if (request_.device().info().kind == kernels::DeviceKind::cpu) {
      result_.contention = meter.share();
    }
    finish();
  }

 private:
  double time(const std::function<void()>& work) {
    testbed_.announce_(Turn::candidate);
    return testbed_.instruments_.time(work);
  }

  double apply(int times = 1, kernels::Scalars scalars = {}) {
    const double seconds = time([&] {
      for (int repeat = 0; repeat < times; ++repeat) {
        plan_.apply(data_.x(), data_.y(), scalars);
      }
    });
    last_application_ = seconds / times;
    return last_application_;
  }

  void time_update(int times) {
    std::vector<double> samples;
    do {
      samples.push_back(time([&] { plan_.update_matrices(data_.matrices()); }));
    } while (std::ssize(samples) < times && samples.back() < long_application_seconds);
    result_.update_seconds = median(samples);
  }

  void load(DataKind kind, bool every_output = false) {
    testbed_.announce_(Turn::harness);
    data_.load(kind, memory_, every_output);
  }

  /// Returns whether the evaluation goes on.
  bool judge(const kernels::Deviation& deviation, const char* when) {
    kernels::Deviation& worst = result_.deviation;
    worst.error = std::max(worst.error, deviation.error);
    worst.bias = std::abs(deviation.bias) > std::abs(worst.bias) ? deviation.bias : worst.bias;
    if (result_.outcome == Outcome::measured && !deviation.meets(request_.accuracy())) {
      result_.outcome = Outcome::inaccurate;
      result_.message = std::isfinite(deviation.error)
                            ? fmt::format("error {:.1e} and bias {:.1e} {}", deviation.error,
                                          deviation.bias, when)
                            : fmt::format("an output is unwritten or not finite {}", when);
    }
    if (!data_.margins_are_intact()) {
      throw Failure("it wrote outside y");
    }
    return result_.outcome == Outcome::measured || protocol_.time_if_inaccurate;
  }

  bool verify(DataKind kind, bool every_output = false) {
    const Stopwatch stopwatch;
    load(kind, every_output);
    time_update(1);
    data_.poison_output();
    apply();
    const bool go_on = judge(data_.check(), kind == DataKind::positive ? "on positive data"
                                            : kind == DataKind::scaled ? "on scaled data"
                                                                       : "on signed data");
    result_.verifying_seconds += stopwatch.seconds();
    return go_on;
  }

  bool verify_completely() {
    if (!data_.checks_every_output() && !verify(DataKind::mixed_signs, true)) {
      return false;
    }
    // y holds the result, so these scalars must quadruple it. Merely adding to y would double it.
    apply(1, {.alpha = 3.5, .beta = 0.5});
    return judge(data_.check(0.25), "with alpha and beta");
  }

  /// The first application may have loaded code, so a close or quick loser gets a second chance.
  bool drop_if_slow() {
    if (protocol_.drop_above_seconds == unlimited) {
      return false;
    }
    const std::int64_t per_update = request_.workload().applications_per_update;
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
    if (protocol_.cold && beats_the_hardware(demand_of(request_.workload(), request_.precision()),
                                             request_.device().info(), seconds)) {
      throw Failure(fmt::format(
          "{:.4g} ms from a cold cache beats the device's peak bandwidth, so it cannot be right",
          1e3 * seconds));
    }
    if (protocol_.energy) {
      const std::int64_t per_update = request_.workload().applications_per_update;
      const int batch = static_cast<int>(std::clamp(2e-3 / seconds, 1.0, 1000.0));
      result_.joules = testbed_.instruments_.measure_energy([&] { apply(batch); }) / batch;
      if (per_update > 0 && result_.update_seconds > 0.01 * seconds * per_update) {
        result_.joules += testbed_.instruments_.measure_energy([&] {
          time([&] { plan_.update_matrices(data_.matrices()); });
        }) / per_update;
      }
    }
  }

  Testbed& testbed_;
  TrialData& data_;
  const kernels::Request& request_;
  kernels::Plan& plan_;
  kernels::Memory memory_;
  const Protocol& protocol_;
  Measurement& result_;
  double last_application_ = 0;
};

Testbed::Testbed(const kernels::Request& request, Instruments& instruments, std::uint64_t seed,
                 std::function<void(Turn)> announce)
    : request_(request),
      instruments_(instruments),
      announce_(std::move(announce)),
      data_(request, instruments, seed) {
  data_.load(DataKind::positive, kernels::Memory::explicit_copies);
}

Measurement Testbed::attempt(const kernels::Candidate& candidate, const Protocol& protocol) {
  const kernels::Workload& workload = request_.workload();
  const kernels::Memory memory = kernels::memory_of(candidate.settings);
  const PlanKey key{candidate.variant, candidate.settings};
  announce_(Turn::harness);
  data_.load(DataKind::positive, memory);

  Measurement result;
  const bool is_new = !plans_.contains(key);
  if (is_new) {
    // Linux grants more memory than it has, so kept plans must go before it runs out.
    const double likely_bytes =
        kernels::bytes_per_number(request_.precision()) *
        (1.25 * workload.matrices_size + 4.0 * std::max(workload.x_size, workload.y_size));
    if (request_.device().free_bytes() < likely_bytes) {
      drop_plans();
    }
    announce_(Turn::candidate);
    const Stopwatch stopwatch;
    auto plan = kernels::make_plan(request_, candidate);
    plans_.emplace(key, std::move(plan));
    result.planning_seconds = stopwatch.seconds();
  }
  Evaluation evaluation(*this, *plans_.at(key), memory, protocol, result);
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
    data_.distrust();
  }
  return result;
}

}  // namespace cometune::harness
