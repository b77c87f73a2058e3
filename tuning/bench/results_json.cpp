#include "cometune/tuning/bench/results_json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cometune/harness/statistics.hpp"
#include "cometune/kernels/error.hpp"
#include "cometune/tuning/bench/standings.hpp"

namespace cometune::tuning {
namespace {

using profiles::Json;

constexpr std::string_view bench_format = "cometune-bench";
constexpr int bench_version = 1;

std::vector<double> in_milliseconds(std::vector<double> times) {
  for (double& time : times) {
    time *= 1e3;
  }
  return times;
}

Json identify(const WorkloadResults& workload, const Row& row) {
  Json entry{{"name", row.name},
             {"workload", workload.workload},
             {"accuracy", name_of(workload.accuracy)},
             {"role", row.role},
             {"ours", !row.point.baseline}};
  profiles::add_configuration(entry, row.point.configuration);
  return entry;
}

Json describe_row(const WorkloadResults& workload, const Row& row,
                  const harness::Ceilings& ceilings) {
  const harness::Measurement& measurement = row.measurement;
  const harness::Demand& demand = workload.demand;
  const double seconds = median_seconds(row);
  const harness::Interval interval = harness::median_interval(measurement.samples);
  const double bytes_per_second = demand.least_bytes / seconds;
  Json entry = identify(workload, row);
  entry.update({
      {"settings_tried", row.settings_tried},
      {"median_ms", 1e3 * seconds},
      {"interval_ms", in_milliseconds({interval.low, interval.high})},
      {"update_ms", 1e3 * measurement.update_seconds},
      {"total_ms", 1e3 * measurement.total_seconds(workload.applications_per_update)},
      {"predicted_ms", 1e3 * row.point.predicted_seconds},
      {"error", measurement.deviation.error},
      {"bias", measurement.deviation.bias},
      {"meets_class", row.meets_class()},
      {"applications_per_second", 1 / seconds},
      {"gflops", 1e-9 * demand.flops / seconds},
      {"effective_gbps", 1e-9 * demand.effective_bytes / seconds},
      {"least_bytes", demand.least_bytes},
      {"least_gbps", 1e-9 * bytes_per_second},
      {"roofline_fraction", roofline_seconds(demand, ceilings, workload.accuracy) / seconds},
      {"copy_bandwidth_fraction", bytes_per_second / ceilings.copy_bytes_per_second},
      {"read_bandwidth_fraction", bytes_per_second / ceilings.read_bytes_per_second},
      {"plan_bytes", measurement.plan_bytes},
      {"joules", measurement.joules},
      {"core_mhz", 1e-6 * measurement.readings.core_hertz},
      {"memory_mhz", 1e-6 * measurement.readings.memory_hertz},
      {"throttling", harness::throttling_reasons(measurement.readings.throttling)},
      {"samples", measurement.samples.size()},
      {"rounds_ms", in_milliseconds(row.rounds)},
  });
  if (row.role == "tuned") {
    entry["profile_match"] = workload.profile_match;
  }
  return entry;
}

Json describe_history(const std::vector<Evaluation>& history) {
  Json entries = Json::array();
  for (const Evaluation& evaluation : history) {
    if (!evaluation.is_final) {
      Json& entry = entries.emplace_back();
      profiles::add_configuration(entry, evaluation.point.configuration);
      entry.update({{"outcome", name_of(evaluation.measurement.outcome)},
                    {"total_ms", 1e3 * evaluation.seconds},
                    {"wall_seconds", evaluation.wall_seconds + evaluation.strategy_seconds}});
    }
  }
  return entries;
}

Json describe_workload(const WorkloadResults& workload, const harness::Ceilings& ceilings) {
  const Standings standings = standings_of(workload);
  Json speedups = Json::object();
  for (const Rival& rival : standings.rivals) {
    speedups[rival.name] = {{"speedup", rival.speedup}, {"row", rival.row->name}};
  }
  Json not_run = Json::array();
  for (const Omission& omission : workload.not_run) {
    not_run.push_back({{"kernel", omission.kernel}, {"reason", omission.reason}});
  }
  const harness::Demand& demand = workload.demand;
  return {{"name", workload.name},
          {"workload", workload.workload},
          {"accuracy", name_of(workload.accuracy)},
          {"applications_per_update", workload.applications_per_update},
          {"flops", demand.flops},
          {"effective_bytes", demand.effective_bytes},
          {"least_bytes", demand.least_bytes},
          {"matrix_bytes", demand.matrix_bytes},
          {"ceiling_gflops", 1e-9 * peak_flops_per_second(ceilings, workload.accuracy)},
          {"ours", standings.ours != nullptr ? Json(standings.ours->name) : Json()},
          {"against", speedups},
          {"not_run", not_run},
          {"seconds", workload.seconds},
          {"evaluations", describe_history(workload.history)}};
}

}  // namespace

Json describe_ceilings(const harness::Ceilings& ceilings) {
  return {{"copy_gbps", 1e-9 * ceilings.copy_bytes_per_second},
          {"read_gbps", 1e-9 * ceilings.read_bytes_per_second},
          {"fp32_gflops", 1e-9 * ceilings.fp32_flops_per_second},
          {"fp64_gflops", 1e-9 * ceilings.fp64_flops_per_second},
          {"fp16_gflops", 1e-9 * ceilings.fp16_flops_per_second}};
}

std::string to_json_text(const BenchResults& results) {
  const harness::Ceilings& ceilings = results.ceilings;
  Json rows = Json::array();
  Json failures = Json::array();
  Json workloads = Json::array();
  for (const WorkloadResults& workload : results.workloads) {
    workloads.push_back(describe_workload(workload, ceilings));
    for (const Row& row : workload.rows) {
      if (row.is_timed()) {
        rows.push_back(describe_row(workload, row, ceilings));
      } else {
        failures.push_back(identify(workload, row));
        failures.back().update(
            {{"outcome", name_of(row.measurement.outcome)}, {"message", row.measurement.message}});
      }
    }
  }
  Json document = profiles::start_document(bench_format, bench_version);
  document.update({{"provenance", results.provenance},
                   {"cache_state", results.cold ? "cold" : "warm"},
                   {"ceilings", describe_ceilings(ceilings)},
                   {"results", rows},
                   {"failures", failures},
                   {"workloads", workloads}});
  return profiles::to_text(document, 1);
}

StoredTimes read_times(const std::filesystem::path& path) {
  try {
    const Json document = profiles::read_document(path, bench_format, bench_version);
    StoredTimes times{document.at("provenance").at("device")};
    for (const Json& row : document.at("results")) {
      const std::string name = row.at("name");
      const std::vector<double> rounds = row.at("rounds_ms");
      if (rounds.empty() || std::ranges::min(rounds) <= 0) {
        throw InputError(fmt::format("{} has no positive times", name));
      }
      times.rounds_ms[name] = rounds;
      times.meets_class[name] = row.at("meets_class");
    }
    for (const Json& row : document.at("failures")) {
      times.failed.push_back(row.at("name"));
    }
    return times;
  } catch (const std::exception& error) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), error.what()));
  }
}

}  // namespace cometune::tuning
