#include "cometune/tuning/bench/bench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "cometune/base/stopwatch.hpp"
#include "cometune/tuning/search/tune.hpp"

namespace cometune::tuning {
namespace {

/// How many candidates are interleaved with one another.
constexpr std::size_t batch_size = 8;

/// What the searches take if no time is given for each.
constexpr double shared_search_seconds = 2;

std::string route_of(const profiles::Configuration& configuration) {
  return configuration.kernel + (is_widened(configuration) ? "-fp64" : "");
}

int count_tried(const Session& session, const Space& space) {
  return static_cast<int>(std::ranges::count_if(space, [&](const Point& point) {
    return session.journal().find(point.configuration) != nullptr;
  }));
}

/// If no setting worked, one still gets a row, so that `bench` and `compare` report the fault.
const Point& shown_point(const std::vector<Evaluation>& ranking, const Space& space) {
  return ranking.empty() ? space.front() : ranking.front().point;
}

}  // namespace

void Bench::add_tuned(Session& session, WorkloadResults& results) const {
  const kernels::Task& task = session.task();
  const Stopwatch stopwatch;
  profiles::Choice choice = session.present_choice();
  results.choosing_seconds = stopwatch.seconds();
  for (const std::string& warning : choice.warnings) {
    session.options().context.reporter.warn(warning);
  }
  Row row{"tuned", results.name + "/tuned", point_of(task, choice.candidate)};
  if (choice.match != profiles::Match::exact && options_.tune_seconds > 0) {
    const TuneResult tuned =
        tune(session, {session.variants()}, {.budget_seconds = options_.tune_seconds});
    row.point = tuned.winner.point;
    row.settings_tried = tuned.evaluations;
    choice.match = profiles::Match::exact;
  }
  results.profile_match = name_of(choice.match);
  results.rows.push_back(std::move(row));
}

std::vector<Evaluation> Bench::best_of(Session& session, const Route& route, bool for_baseline) {
  const Space& space = route.space;
  const double seconds = route.seconds - session.seconds_spent(space);
  // A search ends short of its time when the next point would not fit, and is then not taken up
  // again for the remainder.
  const bool is_searched =
      seconds < 0.25 * route.seconds && !session.ranking(space, for_baseline).empty();
  // A user's kernel may well fail or hang at each of its settings.
  const SearchOptions search{.seconds = seconds,
                             .for_baseline = for_baseline,
                             .try_first = {last_winners_[route.name]},
                             .insists = !space.front().is_users()};
  const int evaluated = is_searched ? 0 : session.search(space, search);
  if (evaluated > 0) {
    session.race(session.ranking(space, for_baseline), 0.25 * route.seconds);
  }
  std::vector<Evaluation> ranking = session.ranking(space, for_baseline);
  if (!ranking.empty()) {
    last_winners_[route.name] = ranking.front().point.configuration;
  }
  return ranking;
}

void Bench::add_our_best(Session& session, WorkloadResults& results) {
  Scope scope{session.variants()};
  std::erase_if(scope.variants, [](const auto* variant) { return !variant->info().is_ours(); });
  const Space space = make_space(session.task(), scope);
  if (space.empty()) {
    results.not_run.push_back({"our own kernels", "none serves this workload in this class"});
    return;
  }
  const std::vector<Evaluation> ranking = best_of(
      session, {"ours", space, options_.baseline_seconds.value_or(shared_search_seconds / 2)},
      false);
  results.rows.push_back({"candidate", results.name + "/ours", shown_point(ranking, space),
                          count_tried(session, space)});
}

void Bench::add_users_kernel(Session& session, const kernels::Kernel& variant,
                             WorkloadResults& results) {
  std::vector<Omission> omissions;
  const Route route{variant.info().name, make_space(session.task(), {{&variant}}, &omissions),
                    options_.baseline_seconds.value_or(shared_search_seconds)};
  if (route.space.empty()) {
    results.not_run.push_back(omissions.at(0));
    return;
  }
  const std::vector<Evaluation> ranking = best_of(session, route, false);
  results.rows.push_back({"user", results.name + "/" + route.name,
                          shown_point(ranking, route.space), count_tried(session, route.space)});
}

std::vector<Bench::Route> Bench::baseline_routes(Session& session, WorkloadResults& results) const {
  std::vector<Route> routes;
  for (const kernels::Kernel* variant : options_.baselines) {
    if (!results.baseline_handicap.empty()) {
      results.not_run.push_back({variant->info().name, results.baseline_handicap});
      continue;
    }
    session.worker().load(session.task());
    const Scope scope{.variants = {variant}, .are_named = options_.are_baselines_named};
    std::vector<Omission> omissions;
    std::map<std::string, Space> spaces;
    for (Point& point : make_space(session.task(), scope, &omissions)) {
      spaces[route_of(point.configuration)].push_back(std::move(point));
    }
    if (spaces.empty()) {
      results.not_run.push_back(omissions.at(0));
    }
    for (auto& [name, space] : spaces) {
      routes.push_back({name, std::move(space), options_.baseline_seconds.value_or(0)});
    }
  }
  return routes;
}

/// After a first look at each, the fastest gets half of the time, the next a quarter, and so on.
void Bench::share_seconds(Session& session, std::vector<Route>& routes) const {
  std::multimap<double, Route*> fastest_first;
  for (Route& route : routes) {
    session.search(route.space, {.seconds = 0, .for_baseline = true});
    const std::vector<Evaluation> ranking = session.ranking(route.space, true);
    fastest_first.emplace(ranking.empty() ? harness::unlimited : ranking.front().score, &route);
  }
  double seconds = shared_search_seconds;
  for (const auto& [score, route] : fastest_first) {
    seconds /= 2;
    route->seconds = seconds;
  }
}

void Bench::add_baseline(Session& session, const Route& route, WorkloadResults& results) {
  const std::vector<Evaluation> ranking = best_of(session, route, true);
  const Point& point = shown_point(ranking, route.space);
  const Evaluation* evaluation = session.journal().find(point.configuration);
  if (evaluation != nullptr && evaluation->measurement.outcome == harness::Outcome::out_of_memory) {
    results.not_run.push_back({route.name, evaluation->measurement.message});
    return;
  }
  const std::string name = results.name + "/" + route.name;
  const int tried = count_tried(session, route.space);
  results.rows.push_back({"baseline", name, point, tried});
  const auto accurate = std::ranges::find_if(ranking, &Evaluation::is_sound);
  if (accurate != ranking.begin() && accurate != ranking.end()) {
    results.rows.push_back({"baseline", name + "-accurate", accurate->point, tried});
  }
}

void Bench::time_candidates(Session& session, Space space, WorkloadResults& results) {
  // If time runs out, what was run is a fair sample that holds the defaults.
  std::ranges::shuffle(space, std::mt19937_64(session.worker().options().seed));
  std::ranges::stable_partition(space, &Point::is_default);
  const Stopwatch stopwatch;
  std::vector<Row> rows;
  while (rows.size() < space.size() &&
         (rows.empty() || stopwatch.seconds() < options_.candidates_seconds)) {
    const std::size_t first = rows.size();
    while (rows.size() < std::min(first + batch_size, space.size())) {
      const Point& point = space[rows.size()];
      rows.push_back({"candidate", results.name + "/" + describe(point.configuration), point});
    }
    time_rows(session, std::span(rows).subspan(first), options_.timer);
  }

  std::map<std::string, int> left_out;
  for (std::size_t index = rows.size(); index < space.size(); ++index) {
    ++left_out[space[index].configuration.kernel];
  }
  for (const auto& [kernel, count] : left_out) {
    results.not_run.push_back(
        {kernel, fmt::format("time ran out before {} of its settings", count)});
  }
  std::ranges::sort(rows, {}, [](const Row& row) { return row.point.configuration; });
  results.rows.insert(results.rows.end(), rows.begin(), rows.end());
}

WorkloadResults Bench::run(Session& session) {
  const Stopwatch stopwatch;
  const kernels::Task& task = session.task();
  const kernels::Work& workload = task.work();
  WorkloadResults results{
      .family = task.family().name(),
      .workload = workload.name,
      .name = fmt::format("{}/{}{}", workload.name, name_of(task.accuracy()),
                          session.options().cold ? "/cold" : ""),
      .accuracy = task.accuracy(),
      .applications_per_update = workload.applications_per_update,
      .sizes = workload.sizes,
      .traits = workload.traits,
      .demand = task.family().demand(task),
      .baseline_handicap = task.family().baseline_handicap(task.device().info())};
  if (const int count = ++names_[results.name]; count > 1) {
    results.name += fmt::format("#{}", count);
  }

  // A mistyped knob should stop the run before it has cost anything.
  Space candidates;
  if (options_.candidates) {
    candidates = require_space(task, *options_.candidates, &results.not_run);
  }
  if (options_.standings) {
    session.worker().load(task);
    add_tuned(session, results);
    if (!results.rows.front().point.is_ours()) {
      add_our_best(session, results);
    }
    for (const kernels::Kernel* variant : session.variants()) {
      if (!variant->info().digest.empty()) {
        add_users_kernel(session, *variant, results);
      }
    }
  }
  std::vector<Route> routes = baseline_routes(session, results);
  if (!options_.baseline_seconds) {
    share_seconds(session, routes);
  }
  for (const Route& route : routes) {
    add_baseline(session, route, results);
  }
  if (!results.rows.empty()) {
    time_rows(session, results.rows, options_.timer);
    results.history = session.journal().evaluations();
  }
  time_candidates(session, std::move(candidates), results);
  results.seconds = stopwatch.seconds();
  return results;
}

}  // namespace cometune::tuning
