#include "cometune/tuning/search/tune.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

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

std::optional<Evaluation> find_winner(Session& session, const Space& space, double race_seconds) {
  // A point that fails is journalled as such, and so leaves the ranking.
  for (auto ranking = session.ranking(space); !ranking.empty(); ranking = session.ranking(space)) {
    for (const Evaluation& finalist : session.race(std::move(ranking), race_seconds)) {
      if (Evaluation winner = session.confirm(finalist.point); winner.is_sound()) {
        return winner;
      }
    }
    race_seconds = 0;
  }
  return std::nullopt;
}

[[noreturn]] void fail_for_want_of_winner(const Session& session) {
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

/// Whether a winner from this scope has to beat the plan that would run now.
bool is_held(const profiles::Choice& present, const Scope& scope) {
  // A new exact profile would also hide a similar workload's, whose plan a narrow search skips.
  const bool is_narrow =
      !scope.pins.empty() || std::ranges::count(scope.variants, present.candidate.variant) == 0;
  return present.match == profiles::Match::exact ||
         (present.match == profiles::Match::nearest && is_narrow);
}

/// Returns the present plan's evaluation if it is another than the winner, and is not beaten.
std::optional<Evaluation> defend(Session& session, const profiles::Choice& present,
                                 const Evaluation& winner) {
  const Point holder = point_of(session.task(), present.candidate);
  return holder.configuration == winner.point.configuration ? std::nullopt
                                                            : session.defend(holder, winner.point);
}

std::filesystem::path save(const Session& session, const Evaluation& winner) {
  const SessionOptions& options = session.options();
  return profiles::save_profile(profile_of(session, winner), options.context.cache, options.force);
}

/// Removes the profiles of loaded users' kernels that would be chosen before the winner's.
void remove_beaten_profiles(const Session& session, const std::filesystem::path& winners) {
  while (true) {
    const profiles::Choice chosen = session.present_choice();
    if (chosen.candidate.variant->info().digest.empty() || chosen.profile == winners ||
        chosen.profile.parent_path() != winners.parent_path()) {
      return;
    }
    profiles::check_profile_path(chosen.profile, session.options().force);
    std::filesystem::remove(chosen.profile);
  }
}

/// Gives programs without the users' kernels the profile that the same search would have.
void save_best_of_build(Session& session, const Scope& scope, Space space) {
  const kernels::Task& task = session.task();
  kernels::Registry of_build;
  for (const kernels::Kernel* variant : session.variants()) {
    if (variant->info().digest.empty()) {
      of_build.add(task.family(), *variant);
    }
  }
  std::erase_if(space, std::mem_fn(&Point::is_users));
  if (const std::optional<Evaluation> winner = find_winner(session, space, 0)) {
    const auto present = profiles::choose_kernel(task, session.options().context, of_build);
    if (!is_held(present, scope) || !defend(session, present, *winner)) {
      save(session, *winner);
    }
  }
}

/// No cost model knows a user's kernel, so each is tried at once, after the plan that runs now.
std::vector<profiles::Configuration> tries_for_users(const Space& space, const Point& holder) {
  std::vector<profiles::Configuration> tries;
  for (const Point& point : space) {
    if (point.is_users() && point.is_default) {
      tries.push_back(point.configuration);
    }
  }
  if (!tries.empty()) {
    tries.push_back(holder.configuration);
  }
  return tries;
}

void tell_of_absent_users(const Session& session, const Space& space,
                          const std::vector<Omission>& omissions) {
  const kernels::Task& task = session.task();
  for (const Omission& omission : omissions) {
    const kernels::Kernel* variant =
        session.options().registry->find(task.family().name(), omission.kernel);
    const auto is_its = [&](const Point& point) {
      return point.configuration.kernel == omission.kernel;
    };
    if (variant != nullptr && !variant->info().digest.empty() &&
        std::ranges::none_of(space, is_its)) {
      session.options().context.reporter.say(
          fmt::format("{} cannot run {}: {}", omission.kernel, task.work().name, omission.reason));
    }
  }
}

std::vector<Evaluation> best_of_each_user(const Session& session, const Space& space) {
  std::vector<Evaluation> best;
  std::set<std::string> seen;
  for (const Evaluation& evaluation : session.ranking(space)) {
    if (evaluation.point.is_users() && seen.insert(evaluation.point.configuration.kernel).second) {
      best.push_back(evaluation);
    }
  }
  return best;
}

}  // namespace

TuneResult tune(Session& session, const Scope& scope, const TuneOptions& options) {
  const Stopwatch stopwatch;
  const kernels::Task& task = session.task();
  std::vector<Omission> omissions;
  const Space space = require_space(task, scope, &omissions);
  tell_of_absent_users(session, space, omissions);
  profiles::check_profile_path(profiles::key_of(task), session.options().context.cache,
                               session.options().force);
  session.worker().load(task);

  const profiles::Choice present = session.present_choice();
  const bool is_defended = !options.replace_better && is_held(present, scope);

  const double race_seconds = std::min(0.15 * options.budget_seconds, 10.0);
  const double defence_seconds =
      is_defended ? applications_in_defence * present.seconds.value_or(0) : 0;
  const double reserve =
      std::min(race_seconds + confirmation_seconds(task, space) + defence_seconds,
               0.5 * options.budget_seconds);
  const int evaluated = session.search(
      space, {.strategy = options.strategy,
              .seconds = options.budget_seconds - reserve - stopwatch.seconds(),
              .try_first = tries_for_users(space, point_of(task, present.candidate))});
  const Progress progress = session.options().context.reporter.start("checking the finalists");
  progress(0);

  const std::optional<Evaluation> winner = find_winner(session, space, race_seconds);
  if (!winner) {
    fail_for_want_of_winner(session);
  }
  TuneResult result{.winner = *winner,
                    .journal = session.journal().path(),
                    .space_size = static_cast<int>(space.size())};
  // A narrow scope, a short budget or bad luck can all leave the search with a worse point.
  if (is_defended) {
    result.kept = defend(session, present, *winner);
  }
  result.profile = result.kept ? present.profile : save(session, *winner);
  if (!result.kept) {
    remove_beaten_profiles(session, result.profile);
  }
  if (winner->point.is_users()) {
    save_best_of_build(session, scope, space);
  }
  for (const Point& point : space) {
    if (const Evaluation* evaluation = session.journal().find(point.configuration)) {
      ++result.evaluations;
      if (!evaluation->is_sound()) {
        result.faults.push_back(*evaluation);
      }
    }
  }
  result.users = best_of_each_user(session, space);
  result.resumed = result.evaluations - evaluated;
  result.seconds = stopwatch.seconds();
  return result;
}

TuneResult tune(const kernels::Task& task, const SessionOptions& session_options,
                const TuneOptions& options) {
  Worker worker({.files = session_options.registry->files()});
  Session session(task, worker, session_options);
  return tune(session, {session.variants()}, options);
}

}  // namespace cometune::tuning
