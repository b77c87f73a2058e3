#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "cometune/base/error.hpp"
#include "cometune/base/stored_json.hpp"
#include "cometune/tuning/bench/results_json.hpp"
#include "command.hpp"
#include "common_options.hpp"

namespace cometune::cli {
namespace {

using tuning::Finding;
using tuning::RowFinding;

bool is_regression(Finding overall) {
  return overall == Finding::slower || overall == Finding::broken;
}

/// Status 2 is taken by bad input.
int gate_status(Finding overall) {
  if (overall == Finding::not_measured) {
    return 3;
  }
  return is_regression(overall) ? 1 : 0;
}

std::string findings_as_json(const std::vector<RowFinding>& rows, Finding overall) {
  Json results = Json::array();
  Json broken = Json::array();
  Json unpaired = Json::array();
  for (const RowFinding& row : rows) {
    const harness::Interval& interval = row.comparison.interval;
    results.push_back({{"name", row.name},
                       {"verdict", name_of(row.finding)},
                       {"reason", row.reason},
                       {"old_ms", row.old_ms},
                       {"new_ms", row.new_ms},
                       {"ratio", row.comparison.ratio},
                       {"interval", {interval.low, interval.high}}});
    if (row.finding == Finding::broken) {
      broken.push_back(row.name);
    }
    if (row.finding == Finding::missing || row.finding == Finding::added) {
      unpaired.push_back(row.name);
    }
  }
  Json document = start_document("cometune-compare", 1);
  document.update({{"verdict", name_of(overall)},
                   {"passed", gate_status(overall) == 0},
                   {"regression", is_regression(overall)},
                   {"results", results},
                   {"broken", broken},
                   {"unpaired", unpaired}});
  return dump_json(document, 1);
}

std::string milliseconds_cell(double milliseconds) {
  return std::isfinite(milliseconds) ? fmt::format("{:.4g}", milliseconds) : "-";
}

std::string change_cell(double ratio) {
  return std::isfinite(ratio) && ratio > 0 ? fmt::format("{:+.1f}%", 100 * (ratio - 1)) : "-";
}

std::string findings_as_table(const std::vector<RowFinding>& rows, Finding overall) {
  constexpr std::string_view columns = "{:<17} {:>10} {:>10} {:>8} {:>8} {:>8}  {}\n";
  std::string text =
      fmt::format(columns, "verdict", "old ms", "new ms", "change", "at least", "at most", "row");
  for (const RowFinding& row : rows) {
    const harness::Comparison& comparison = row.comparison;
    text += fmt::format(columns, name_of(row.finding), milliseconds_cell(row.old_ms),
                        milliseconds_cell(row.new_ms), change_cell(comparison.ratio),
                        change_cell(comparison.interval.low), change_cell(comparison.interval.high),
                        row.reason.empty() ? row.name : row.name + ": " + row.reason);
  }
  const char* outcome = gate_status(overall) == 0 ? "Passed" : "Not passed";
  return text + fmt::format("{}: {}\n", outcome, name_of(overall));
}

class Compare final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.positional("OLD", old_path_, "The JSON results of one run of bench");
    arguments.positional("NEW", new_path_, "Those of a later run");
    arguments.option("--threshold", "PERCENT", threshold_,
                     "The slowdown that is tolerated (default: 2)");
    common_.declare_json(arguments);
  }

  int run() override {
    if (threshold_ < 0) {
      throw InputError("--threshold cannot be negative");
    }
    const tuning::StoredRun before = tuning::read_run(old_path_);
    const tuning::StoredRun after = tuning::read_run(new_path_);
    const std::vector<RowFinding> rows = tuning::compare_runs(before, after, threshold_ / 100);
    const Finding overall = tuning::overall_finding(rows);
    fmt::print("{}",
               common_.json ? findings_as_json(rows, overall) : findings_as_table(rows, overall));
    return gate_status(overall);
  }

 private:
  std::filesystem::path old_path_;
  std::filesystem::path new_path_;
  double threshold_ = 2;
  CommonOptions common_;
};

const Registration compare_registration(
    "compare", "Pass a run of bench only if it is shown to be no slower than another",
    "cometune compare before.json after.json", std::make_unique<Compare>());

}  // namespace
}  // namespace cometune::cli
