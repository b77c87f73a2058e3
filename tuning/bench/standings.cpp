#include "cometune/tuning/bench/standings.hpp"

#include <algorithm>

#include "cometune/harness/statistics.hpp"

namespace cometune::tuning {

double median_seconds(const Row& row) {
  return harness::median(row.measurement.samples);
}

Standings standings_of(const WorkloadResults& results) {
  Standings standings;
  // The standings' rows come before a sweep's, whose luckiest row must not stand in for them.
  const auto ours = std::ranges::find_if(results.rows, [&](const Row& row) {
    return row.point.is_ours() && (row.role == "tuned" || row.name == results.name + "/ours");
  });
  if (ours == results.rows.end() || !ours->meets_class()) {
    return standings;
  }
  standings.ours = &*ours;
  if (!results.baseline_handicap.empty()) {
    return standings;
  }

  const auto total_seconds = [&](const Row& row) {
    return row.measurement.total_seconds(results.applications_per_update);
  };
  const auto enter = [&](const std::string& name, const Row& row) {
    const Rival entry{name, &row, total_seconds(row) / total_seconds(*ours)};
    const auto rival = std::ranges::find(standings.rivals, name, &Rival::name);
    if (rival == standings.rivals.end()) {
      standings.rivals.push_back(entry);
    } else if (entry.speedup < rival->speedup) {
      *rival = entry;
    }
  };
  for (const Row& row : results.rows) {
    const profiles::Configuration& configuration = row.point.configuration;
    if (row.role == "user" && row.meets_class()) {
      enter(configuration.kernel, row);
    }
    if (!row.point.baseline || !row.is_timed()) {
      continue;
    }
    if (!configuration.kernel.starts_with("cublas")) {
      enter(configuration.kernel, row);
      continue;
    }
    if (!is_widened(configuration)) {
      enter("cublas-same-precision", row);
    }
    if (row.meets_class()) {
      enter("cublas-meeting-class", row);
    }
  }
  return standings;
}

}  // namespace cometune::tuning
