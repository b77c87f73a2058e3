#include "cometune/tuning/search/tune.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cometune/base/error.hpp"
#include "cometune/base/stopwatch.hpp"
#include "cometune/harness/statistics.hpp"
#include "cometune/tuning/profiles/store.hpp"

namespace cometune::tuning {
namespace {

/// About how many applications it takes to verify a profile's plan and time it against a winner.
constexpr double applications_in_defence = 16;

/// A guess at what the winner's complete check will take: a few applications and, on a CPU, the
/// whole reference.
double confirmation_seconds(const kernels::Task& task, const Space& space) {
  const DeviceInfo& device = task.device().info();
  const double application =
      std::ranges::min(space, {}, &Point::predicted_seconds).predicted_seconds;
  const double reference =
      device.kind == DeviceKind::cpu ? task.work().flops / (4e9 * device.units) : 0;
  return 0.1 + 8 * application + reference;
}

Evaluation find_winner(Session& session, const Space& space, double race_seconds) {
  // A point that fails is journalled as such, and so leaves the ranking.
  for (auto ranking = session.ranking(space); !ranking.empty(); ranking = session.ranking(space)) {
    for (const Evaluation& finalist : session.race(std::move(ranking), race_seconds)) {
      if (Evaluation winner = session.confirm(finalist.point); winner.is_sound()) {
        return winner;
      }
    }
    race_seconds = 0;
  }
  throw Failure(fmt::format("no kernel ran {} within the class {}; the journal {} says why, and a "
                            "fresh tune tries again",
                            session.task().work().name, name_of(session.task().accuracy()),
                            session.journal().path().string()),
                {"fresh"});
}

profiles::Profile profile_of(const Session& session, const Evaluation& winner) {
  const kernels::Task& task = session.task();
  return {.key = profiles::key_of(task),
          .workload = task.work().name,
          .configuration = winner.point.configuration,
          .objective = session.options().objective,
          .median_ms = 1e3 * harness::median(winner.measurement.samples),
          .update_ms = 1e3 * winner.measurement.update_seconds,
          .error = winner.measurement.deviation.error,
          .provenance = harness::gather_provenance(task.device().info(), session.options().command,
                                                   session.worker().options().seed)};
}

}  // namespace

TuneResult tune(Session& session, const Scope& scope, const TuneOptions& options) {
  const Stopwatch stopwatch;
  const kernels::Task& task = session.task();
  const Space space = require_space(task, scope);
  profiles::check_profile_path(profiles::key_of(task), session.options().context.cache,
                               session.options().force);
  session.worker().load(task);

  const profiles::Choice present = session.present_choice();
  const Point holder = point_of(task, present.candidate);
  // A new exact profile would also hide a similar workload's, whose plan a narrow search skips.
  const bool is_narrow =
      !scope.pins.empty() || std::ranges::count(scope.variants, present.candidate.variant) == 0;
  const bool is_held =
      !options.replace_better && (present.match == profiles::Match::exact ||
                                  (present.match == profiles::Match::nearest && is_narrow));

  const double race_seconds = std::min(0.15 * options.budget_seconds, 10.0);
  const double defence_seconds =
      is_held ? applications_in_defence * present.seconds.value_or(0) : 0;
  const double reserve =
      std::min(race_seconds + confirmation_seconds(task, space) + defence_seconds,
               0.5 * options.budget_seconds);
  const int evaluated =
      session.search(space, {.strategy = options.strategy,
                             .seconds = options.budget_seconds - reserve - stopwatch.seconds()});
  const Progress progress = session.options().context.reporter.start("checking the finalists");
  progress(0);

  TuneResult result{.winner = find_winner(session, space, race_seconds),
                    .journal = session.journal().path(),
                    .space_size = static_cast<int>(space.size())};
  // A narrow scope, a short budget or bad luck can all leave the search with a worse point.
  if (is_held && holder.configuration != result.winner.point.configuration) {
    result.kept = session.defend(holder, result.winner.point);
  }
  result.profile = result.kept ? present.profile
                               : profiles::save_profile(profile_of(session, result.winner),
                                                        session.options().context.cache,
                                                        session.options().force);
  for (const Point& point : space) {
    if (const Evaluation* evaluation = session.journal().find(point.configuration)) {
      ++result.evaluations;
      if (!evaluation->is_sound()) {
        result.faults.push_back(*evaluation);
      }
    }
  }
  result.resumed = result.evaluations - evaluated;
  result.seconds = stopwatch.seconds();
  return result;
}

TuneResult tune(const kernels::Task& task, const SessionOptions& session_options,
                const TuneOptions& options) {
  Worker worker;
  Session session(task, worker, session_options);
  return tune(session, {session.variants()}, options);
}

}  // namespace cometune::tuning
