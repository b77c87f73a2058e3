#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cometune/harness/comparison.hpp"

/// Decides whether one run of a benchmark has been shown to be no slower than another.
namespace cometune::tuning {

struct StoredRow {
  std::string failure;  ///< such as "hung"; empty if the row was timed
  harness::Rounds rounds_ms;
  std::int64_t applications_per_update = 0;
  bool meets_class = false;
  bool met_power_cap = false;
  bool must_meet_class = true;  ///< false for a baseline that is there only to be measured against
};

struct StoredRun {
  std::string device;
  std::map<std::string, StoredRow> rows;  ///< by name
};

/// From best to worst. The first four pass.
enum class Finding { added, same, not_slower, faster, not_measured, missing, slower, broken };

struct RowFinding {
  std::string name;
  Finding finding = Finding::not_measured;
  std::string reason;  ///< where the figures do not speak for themselves
  double old_ms = harness::not_measured;
  double new_ms = harness::not_measured;
  harness::Comparison comparison;
};

/// A finding for each row of either run. `threshold` is the relative slowdown that is tolerated.
std::vector<RowFinding> compare_runs(const StoredRun& before, const StoredRun& after,
                                     double threshold);

/// The worst finding. It is `not_measured` for missing rows, and if no row was compared at all.
Finding overall_finding(const std::vector<RowFinding>& rows);

std::string_view name_of(Finding finding);

}  // namespace cometune::tuning
