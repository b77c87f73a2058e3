#pragma once

#include <string>

#include "cometune/harness/measurement.hpp"
#include "cometune/harness/rounds.hpp"
#include "cometune/tuning/search/space.hpp"

namespace cometune::tuning {

/// One line of a benchmark: a configuration, why it is there, and what was measured.
struct Row {
  /// "tuned"; "baseline" or "user", at the best setting found; or "candidate".
  std::string role;
  /// Pairs this row with its like in another run, so it leaves out settings that a search chose.
  std::string name;
  Point point;
  int settings_tried = 0;            ///< by the search that chose this one
  harness::Measurement measurement;  ///< with the samples of all rounds
  harness::Rounds rounds;

  bool is_timed() const { return !rounds.applications.empty(); }
  bool meets_class() const {
    return is_timed() && measurement.outcome == harness::Outcome::measured;
  }
};

/// Whether a cuBLAS route does the task's work in a wider precision.
inline bool is_widened(const profiles::Configuration& configuration) {
  const auto arithmetic = configuration.settings.find("arithmetic");
  return arithmetic != configuration.settings.end() &&
         profiles::to_text(arithmetic->second) != "native";
}

}  // namespace cometune::tuning
