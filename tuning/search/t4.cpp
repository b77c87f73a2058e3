#include "cometune/tuning/search/t4.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cometune/tuning/profiles/configuration_json.hpp"

namespace cometune::tuning {
namespace {

using harness::Outcome;

const char* t4_invalidity(Outcome outcome) {
  switch (outcome) {
    case Outcome::measured:
    case Outcome::dropped:
      return "correct";
    case Outcome::inaccurate:
      return "correctness";
    case Outcome::hung:
      return "timeout";
    default:
      return "runtime";
  }
}

Json to_t4_result(const Evaluation& evaluation, const std::string& objective) {
  const harness::Measurement& measurement = evaluation.measurement;
  Json stored;
  profiles::add_configuration(stored, evaluation.point.configuration);
  Json configuration{{"kernel", stored["kernel"]}};
  configuration.update(stored["settings"]);

  Json runtimes = Json::array();
  double sampling_seconds = 0;
  for (const double sample : measurement.samples) {
    runtimes.push_back(1e3 * sample);
    sampling_seconds += sample;
  }
  Json measurements = Json::array();
  const auto add = [&](const char* name, double value, const char* unit) {
    if (std::isfinite(value)) {
      measurements.push_back({{"name", name}, {"value", value}, {"unit", unit}});
    }
  };
  add("time", 1e3 * evaluation.seconds, "ms");
  add("energy", measurement.joules, "J");
  add("predicted_time", 1e3 * evaluation.point.predicted_seconds, "ms");
  const double other_seconds = evaluation.wall_seconds - measurement.planning_seconds -
                               measurement.verifying_seconds - sampling_seconds;
  // Kernels are compiled ahead, so planning stands for compilation. The schema and Kernel Tuner
  // call that field by different names.
  return {{"timestamp", evaluation.timestamp},
          {"configuration", configuration},
          {"objectives", Json::array({objective})},
          {"times",
           {{"compilation", 1e3 * measurement.planning_seconds},
            {"compilation_time", 1e3 * measurement.planning_seconds},
            {"framework", 1e3 * std::max(other_seconds, 0.0)},
            {"search_algorithm", 1e3 * evaluation.strategy_seconds},
            {"validation", 1e3 * measurement.verifying_seconds},
            {"runtimes", runtimes}}},
          {"invalidity", t4_invalidity(measurement.outcome)},
          {"correctness", evaluation.is_sound() ? 1 : 0},
          {"measurements", measurements}};
}

}  // namespace

std::string to_t4(const Journal& journal) {
  Json results = Json::array();
  for (const Evaluation& evaluation : journal.latest()) {
    results.push_back(to_t4_result(evaluation, journal.header().objective));
  }
  return dump_json({{"schema_version", "1.0.0"},
                    {"metadata",
                     {{"timeunit", "milliseconds"},
                      {"workload", journal.header().workload},
                      {"accuracy", journal.header().accuracy},
                      {"provenance", journal.header().provenance}}},
                    {"results", results}},
                   1);
}

}  // namespace cometune::tuning
