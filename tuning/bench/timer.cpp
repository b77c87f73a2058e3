#include "cometune/tuning/bench/timer.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <exception>
#include <sstream>

#include "cometune/harness/statistics.hpp"
#include "cometune/kernels/workload.hpp"

// Later versions of Google Benchmark mark the JSON reporter for removal, and keep it.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace cometune::tuning {
namespace {

/// A rank test needs 5 rounds on each side to reach the 1% level, and compare.py asks for 9.
constexpr int most_rounds = 10;
constexpr int least_rounds = 3;

void start_google_benchmark() {
  static std::array<std::string, 2> words{"cometune",
                                          "--benchmark_enable_random_interleaving=true"};
  std::array pointers{words[0].data(), words[1].data()};
  int count = pointers.size();
  benchmark::Initialize(&count, pointers.data());
}

/// Returns false if the row has failed.
bool time_round(Session& session, Row& row, double seconds) {
  if (row.measurement.samples.empty()) {
    return false;
  }
  const harness::Measurement round = session.worker().evaluate(
      session.request(), row.point.configuration,
      {.verification = harness::Verification::done,
       .stopping = {.tolerance = 0.005, .seconds = seconds, .least_samples = 1, .most_samples = 30},
       .cold = session.options().cold,
       .keep_plan = true});
  if (round.samples.empty()) {
    row.measurement = round;
    row.rounds.clear();
    return false;
  }
  harness::Measurement& all = row.measurement;
  if (!row.is_timed()) {
    all.samples.clear();
  }
  all.samples.insert(all.samples.end(), round.samples.begin(), round.samples.end());
  all.readings = {std::fmin(all.readings.core_hertz, round.readings.core_hertz),
                  std::fmin(all.readings.memory_hertz, round.readings.memory_hertz),
                  all.readings.throttling | round.readings.throttling};
  row.rounds.push_back(harness::median(round.samples));
  return true;
}

}  // namespace

class Timer::Collector final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& reports) override {
    for (Run run : reports) {
      // The number of rounds follows the row's speed, and would keep two runs' names apart.
      run.run_name.repetitions.clear();
      run.family_index += families;
      runs.push_back(std::move(run));
    }
  }

  std::vector<Run> runs;
  int families = 0;  ///< in earlier batches
};

Timer::Timer() : collector_(std::make_unique<Collector>()) {
  start_google_benchmark();
}

Timer::~Timer() = default;

void Timer::time(Session& session, std::span<Row> rows, const TimerOptions& options) {
  const kernels::Request& request = session.request();
  const double flops = kernels::count_flops(request.workload());
  const std::string step = "timing " + request.workload().name;
  std::exception_ptr trouble;
  int steps = 0;
  int registered = 0;
  benchmark::ClearRegisteredBenchmarks();
  for (Row& row : rows) {
    session.options().listener.progress(step, 0.5 * (&row - rows.data()) / rows.size());
    row.measurement = session.worker().evaluate(request, row.point.configuration,
                                                {.stopping = {.seconds = 0, .least_samples = 1},
                                                 .cold = session.options().cold,
                                                 .energy = options.energy,
                                                 .time_if_inaccurate = true,
                                                 .keep_plan = true});
    if (row.measurement.samples.empty()) {
      continue;
    }
    const int rounds = static_cast<int>(std::clamp<double>(
        options.seconds / row.measurement.samples.front(), least_rounds, most_rounds));
    const auto run_round = [&, &row = row, rounds](benchmark::State& state) {
      while (state.KeepRunning()) {
        try {
          if (!trouble && time_round(session, row, options.seconds / rounds)) {
            state.SetIterationTime(row.rounds.back());
            state.counters["GFLOP/s"] = 1e-9 * flops / row.rounds.back();
            session.options().listener.progress(step,
                                                0.5 + 0.5 * ++steps / most_rounds / rows.size());
            continue;
          }
        } catch (...) {
          trouble = std::current_exception();
        }
        state.SkipWithError("the kernel failed");
      }
    };
    benchmark::RegisterBenchmark(row.name.c_str(), run_round)
        ->UseManualTime()
        ->Iterations(1)
        ->Repetitions(rounds)
        ->Unit(benchmark::kMillisecond);
    ++registered;
  }
  if (registered > 0) {
    benchmark::RunSpecifiedBenchmarks(collector_.get(), ".");
  }
  benchmark::ClearRegisteredBenchmarks();
  collector_->families += registered;
  if (trouble) {
    std::rethrow_exception(trouble);
  }
  session.worker().drop_plans();
}

std::string Timer::google_benchmark_json(const harness::Facts& provenance) const {
  for (const auto& [name, value] : provenance) {
    benchmark::AddCustomContext("cometune_" + name, value);
  }
  std::ostringstream text;
  benchmark::JSONReporter reporter;
  reporter.SetOutputStream(&text);
  reporter.ReportContext({});
  reporter.ReportRuns(collector_->runs);
  reporter.Finalize();
  return text.str();
}

}  // namespace cometune::tuning
