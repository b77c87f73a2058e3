#include "cometune/tuning/bench/gate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace cometune::tuning {
namespace {

const StoredRow* find_row(const StoredRun& run, const std::string& name) {
  const auto found = run.rows.find(name);
  return found == run.rows.end() ? nullptr : &found->second;
}

/// Two kinds of row exist only while another falls short: "ours" while a baseline wins the tune,
/// and "ROUTE-accurate" while the route's fastest setting misses the class. Once that other row
/// has caught up, it succeeds them.
const StoredRow* find_successor(const StoredRun& run, const std::string& name) {
  if (const StoredRow* same_name = find_row(run, name)) {
    return same_name;
  }
  if (name.ends_with("/ours")) {
    return find_row(run, name.substr(0, name.rfind('/')) + "/tuned");
  }
  if (name.ends_with("-accurate")) {
    return find_row(run, name.substr(0, name.rfind('-')));
  }
  return nullptr;
}

/// What is wrong with a row of the new run, whatever its time; empty if nothing is.
std::string fault_of(const StoredRow& row, bool met_class_before) {
  if (!row.failure.empty()) {
    return "it could not be timed: " + row.failure;
  }
  if (!row.meets_class && (row.must_meet_class || met_class_before)) {
    return "it misses its accuracy class";
  }
  return "";
}

Finding finding_of(harness::Verdict verdict) {
  switch (verdict) {
    case harness::Verdict::faster:
      return Finding::faster;
    case harness::Verdict::same:
      return Finding::same;
    case harness::Verdict::not_slower:
      return Finding::not_slower;
    case harness::Verdict::slower:
      return Finding::slower;
    case harness::Verdict::erratic:
    case harness::Verdict::undecided:
      break;
  }
  return Finding::not_measured;
}

std::string why_undecided(const harness::Rounds& before, const harness::Rounds& after,
                          const harness::Comparison& comparison, bool are_placed_alike,
                          double threshold) {
  if (comparison.verdict == harness::Verdict::erratic) {
    return "its best rounds are no slower, but the others are";
  }
  for (const harness::Rounds* rounds : {&after, &before}) {
    if (rounds->disturbed.size() > rounds->count_undisturbed()) {
      return fmt::format("other processes disturbed {} of the {} run's {} rounds",
                         rounds->disturbed.size(), rounds == &after ? "new" : "old",
                         rounds->applications.size());
    }
  }
  if (!are_placed_alike) {
    return "the threads' cores lay closer together in one run than in the other";
  }
  if (std::abs(comparison.machine_ratio - 1) > threshold) {
    return fmt::format("the machine's own speed changed by {:+.1f}%",
                       100 * (1 / comparison.machine_ratio - 1));
  }
  return "its rounds are too few or too scattered for this threshold";
}

RowFinding compare_row(const std::string& name, const StoredRow& before, const StoredRow& after,
                       double threshold) {
  harness::Rounds old_rounds = before.rounds_ms;
  harness::Rounds new_rounds = after.rounds_ms;
  const bool are_alike = harness::keep_like_placements(old_rounds, new_rounds);
  const harness::BestTime old_time =
      harness::estimate_best_time(old_rounds, before.applications_per_update);
  const harness::BestTime new_time =
      harness::estimate_best_time(new_rounds, after.applications_per_update);
  RowFinding result{.name = name, .old_ms = old_time.fastest, .new_ms = new_time.fastest};
  // The interval is for two measurements with errors of their own; one's error cancels itself.
  const bool is_one_measurement = before.rounds_ms == after.rounds_ms &&
                                  before.applications_per_update == after.applications_per_update;
  result.comparison = is_one_measurement ? harness::Comparison{harness::Verdict::same, 1, {1, 1}}
                                         : harness::compare_times(old_time, new_time, threshold);
  if (result.comparison.verdict == harness::Verdict::undecided && before.met_power_cap &&
      after.met_power_cap) {
    result.comparison = harness::compare_steady_times(old_time, new_time, threshold);
    result.old_ms = old_time.median;
    result.new_ms = new_time.median;
  }
  if (!are_alike && !is_one_measurement) {
    result.comparison = {.ratio = result.comparison.ratio};
  }
  result.finding = finding_of(result.comparison.verdict);
  if (result.finding == Finding::not_measured) {
    result.reason =
        why_undecided(before.rounds_ms, after.rounds_ms, result.comparison, are_alike, threshold);
  }
  return result;
}

RowFinding judge_row(const std::string& name, const StoredRun& before, const StoredRun& after,
                     double threshold) {
  const StoredRow* old_row = find_row(before, name);
  const StoredRow* new_row = find_successor(after, name);
  if (new_row == nullptr) {
    return {name, Finding::missing, "the new run lacks it"};
  }
  const std::string fault = fault_of(*new_row, old_row != nullptr && old_row->meets_class);
  if (!fault.empty()) {
    return {name, Finding::broken, fault};
  }
  if (old_row == nullptr || !old_row->failure.empty()) {
    return {name, Finding::added, "the old run has no time for it"};
  }
  if (before.device != after.device) {
    return {
        name, Finding::not_measured,
        fmt::format("the runs were on different devices: {} and {}", before.device, after.device)};
  }
  return compare_row(name, *old_row, *new_row, threshold);
}

}  // namespace

std::vector<RowFinding> compare_runs(const StoredRun& before, const StoredRun& after,
                                     double threshold) {
  std::vector<RowFinding> findings;
  findings.reserve(before.rows.size());
  for (const auto& [name, row] : before.rows) {
    findings.push_back(judge_row(name, before, after, threshold));
  }
  for (const auto& [name, row] : after.rows) {
    if (!before.rows.contains(name)) {
      findings.push_back(judge_row(name, before, after, threshold));
    }
  }
  return findings;
}

Finding overall_finding(const std::vector<RowFinding>& rows) {
  Finding worst = Finding::added;
  for (const RowFinding& row : rows) {
    worst = std::max(worst, row.finding);
  }
  return worst == Finding::added || worst == Finding::missing ? Finding::not_measured : worst;
}

std::string_view name_of(Finding finding) {
  constexpr std::array names{"added",   "same",   "not slower", "faster", "could not measure",
                             "missing", "slower", "broken"};
  return names.at(static_cast<std::size_t>(finding));
}

}  // namespace cometune::tuning
