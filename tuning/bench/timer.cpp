#include "cometune/tuning/bench/timer.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "cometune/base/stopwatch.hpp"
#include "cometune/harness/best_time.hpp"

namespace cometune::tuning {
namespace {

/// The shorter a round, the better its chance of meeting no interference.
constexpr double longest_round_seconds = 0.02;

/// Interference can stay level for a second or two, so rounds that agree for less prove little.
constexpr double shortest_span_seconds = 3;

/// A row while it is being timed.
struct RowInPlay {
  Row* row = nullptr;
  double seconds_spent = 0;
  std::vector<double> quickest_yardsticks;  ///< each round's, which show what a free core can do
};

void verify_row(Session& session, Row& row, bool energy) {
  row.measurement = session.worker().evaluate(session.task(), row.point.configuration,
                                              {.stopping = {.seconds = 0, .least_samples = 1},
                                               .cold = session.options().cold,
                                               .energy = energy,
                                               .time_if_inaccurate = true,
                                               .keep_plan = true});
}

/// A row that fails is left without samples.
void time_round(Session& session, RowInPlay& entry, double seconds) {
  Row& row = *entry.row;
  const harness::Measurement round = session.worker().evaluate(
      session.task(), row.point.configuration,
      {.verification = harness::Verification::done,
       .stopping = {.tolerance = 0.005, .seconds = seconds, .least_samples = 1, .most_samples = 30},
       .cold = session.options().cold,
       .keep_plan = true});
  if (round.samples.empty()) {
    row.measurement = round;
    row.rounds = {};
    return;
  }
  harness::Measurement& all = row.measurement;
  if (!row.is_timed()) {
    all.samples.clear();
  }
  all.samples.insert(all.samples.end(), round.samples.begin(), round.samples.end());
  all.readings = {std::fmin(all.readings.core_hertz, round.readings.core_hertz),
                  std::fmin(all.readings.memory_hertz, round.readings.memory_hertz),
                  all.readings.throttling | round.readings.throttling};
  row.rounds.add(round, session.task().work().applications_per_update);
  if (std::isfinite(round.readings.quickest_yardstick_seconds)) {
    entry.quickest_yardsticks.push_back(round.readings.quickest_yardstick_seconds);
  }
  if (!row.rounds.updates.empty()) {
    all.update_seconds = harness::median(row.rounds.updates);
  }
}

}  // namespace

void time_rows(Session& session, std::span<Row> rows, const TimerOptions& options) {
  const kernels::Work& work = session.task().work();
  const Reporter& reporter = session.options().context.reporter;
  Progress progress = reporter.start("verifying " + work.name);
  std::vector<RowInPlay> in_play;
  for (Row& row : rows) {
    progress(1.0 * in_play.size() / rows.size());
    verify_row(session, row, options.energy);
    in_play.push_back({&row});
  }

  progress = reporter.start("timing " + work.name);
  const Stopwatch stopwatch;
  const auto is_done = [&](const RowInPlay& entry) {
    const harness::Rounds& rounds = entry.row->rounds;
    if (entry.row->measurement.samples.empty()) {
      return true;
    }
    if (std::ssize(rounds.applications) < options.least_rounds) {
      return false;
    }
    if (entry.seconds_spent >= options.seconds || stopwatch.seconds() >= options.seconds_in_all) {
      return true;
    }
    const auto best = harness::estimate_best_time(rounds, work.applications_per_update);
    const bool had_free_cores =
        !std::isgreater(best.yardstick.high, harness::yardstick_limit(entry.quickest_yardsticks));
    // More rounds are of no use while other processes take the cores in every one.
    return stopwatch.seconds() >= shortest_span_seconds &&
           (rounds.count_undisturbed() == 0 || (best.is_settled() && had_free_cores));
  };
  const double round_seconds =
      std::min(longest_round_seconds, options.seconds / options.least_rounds);
  std::mt19937_64 random(session.worker().options().seed);
  std::erase_if(in_play, is_done);
  while (!in_play.empty()) {
    std::ranges::shuffle(in_play, random);
    for (RowInPlay& entry : in_play) {
      const Stopwatch turn;
      time_round(session, entry, round_seconds);
      entry.seconds_spent += turn.seconds();
    }
    std::erase_if(in_play, is_done);
    progress(std::min(1.0, stopwatch.seconds() /
                               std::min(options.seconds * rows.size(), options.seconds_in_all)));
  }
  session.worker().drop_plans();
}

}  // namespace cometune::tuning
