#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "bench_table.hpp"
#include "cometune/kernels/error.hpp"
#include "cometune/tuning/bench/results_json.hpp"
#include "cometune/tuning/profiles/staged_file.hpp"
#include "command.hpp"
#include "search_options.hpp"
#include "targets.hpp"

namespace cometune::cli {
namespace {

/// That a baseline misses the class is a result; any other row that is not right is a failure.
bool has_fault(const tuning::WorkloadResults& results) {
  return std::ranges::any_of(results.rows, [](const tuning::Row& row) {
    return row.point.baseline && row.role != "tuned" ? !row.is_timed() : !row.meets_class();
  });
}

/// OpenBLAS can take a processor for an older one, which halves the baselines' speed or worse.
void warn_of_slow_openblas(const kernels::DeviceInfo& device) {
  const auto has_core = [&](const char* name) {
    return device.blas_version.find(name) != std::string::npos;
  };
  const bool avx512 = device.instruction_set == "avx512";
  if ((device.instruction_set == "avx2" && has_core("Prescott")) ||
      (avx512 && (has_core("Prescott") || has_core("Haswell") || has_core("Zen")))) {
    warn(fmt::format(
        "{} does not use this processor's {}, which slows the baselines; set OPENBLAS_CORETYPE={}",
        device.blas_version, device.instruction_set, avx512 ? "SkylakeX" : "Haswell"));
  }
}

class Bench final : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.positional("TARGET", targets_,
                         "Problem files, workload files or built-in workloads' names");
    arguments.option("-o,--output", "FILE", output_, "Write the results as JSON");
    arguments.option("--benchmark-out", "FILE", google_output_, "Write Google Benchmark's JSON");
    arguments.option("--budget", "SECONDS", options_.tune_seconds,
                     "For tuning a workload that has no exact profile (default: 10); with 0, "
                     "time what a solve would run");
    arguments.option("--baseline-budget", "SECONDS", options_.baseline_seconds,
                     "For finding each baseline's best setting, which is kept (default: 2)");
    arguments.list("--baselines", "NAME,...", baselines_, "Only these baselines, or 'none'");
    arguments.option("--time", "SECONDS", time_,
                     "The most for each row's samples (default: 1, and 0.1 in a sweep)");
    arguments.flag("--sweep", sweep_, "Time every setting of the knobs that are not held");
    arguments.option("--sweep-budget", "SECONDS", options_.candidates_seconds,
                     "Stop a workload's sweep after this long");
    arguments.choice("--skip", {"energy", "roofline"}, skipped_, "Leave out these measurements");
    target_options_.declare(arguments);
    search_.declare(arguments);
    common_.declare(arguments);
  }

  int run() override {
    const auto device = common_.open_device();
    complete_options(device->info().kind);
    std::vector<kernels::Request> requests;
    for (const std::string& target : targets_) {
      std::ranges::move(requests_for(target, target_options_, device), back_inserter(requests));
    }
    // A path that cannot be written should be known before the minutes of measuring.
    for (const std::filesystem::path& path : {output_, google_output_}) {
      if (is_directory(path)) {
        throw InputError(path.string() + " is a folder; give the name of a file");
      }
      for (const std::string& target : targets_) {
        if (std::error_code absent; equivalent(path, target, absent)) {
          throw InputError(
              fmt::format("the output would replace {}; give it another name", target));
        }
      }
      if (!path.empty()) {
        const profiles::StagedFile trial(path);
      }
    }

    warn_of_slow_openblas(device->info());
    tuning::Worker worker(search_.worker());
    tuning::Bench bench(options_);
    tuning::BenchResults results{
        harness::gather_provenance(device->info(), command_line(), search_.seed),
        skips("roofline") ? harness::Ceilings{} : worker.measure_ceilings(device->info()),
        search_.cold};
    if (!common_.json) {
      fmt::print("{}, {}\n", device->info().name, device->info().blas_version);
    }
    for (const kernels::Request& request : requests) {
      results.workloads.push_back(measure(request, worker, bench));
      if (!common_.json) {
        fmt::print("{}", bench_table(results.workloads.back(), results.ceilings));
        std::fflush(stdout);
      }
      // After each workload, so that an interrupted run keeps what it has.
      if (!output_.empty()) {
        profiles::write_atomically(output_, to_json_text(results));
      }
    }
    if (!google_output_.empty()) {
      profiles::write_atomically(google_output_,
                                 bench.timer().google_benchmark_json(results.provenance));
    }
    if (common_.json) {
      fmt::print("{}", to_json_text(results));
    }
    if (std::ranges::any_of(results.workloads, has_fault)) {
      throw Failure("a kernel failed, or one of ours missed its accuracy class");
    }
    return 0;
  }

 private:
  bool skips(const char* measurement) const {
    return std::ranges::count(skipped_, measurement) > 0;
  }

  void complete_options(kernels::DeviceKind device) {
    options_.timer = {time_.value_or(sweep_ ? 0.1 : 1), !skips("energy")};
    require_seconds("--time", options_.timer.seconds);
    require_seconds("--budget", options_.tune_seconds);
    require_seconds("--baseline-budget", options_.baseline_seconds);
    require_seconds("--sweep-budget", options_.candidates_seconds);

    if (baselines_ != std::vector<std::string>{"none"}) {
      options_.baselines = tuning::select_variants(device, baselines_);
      const auto ours = std::erase_if(
          options_.baselines, [](const auto* variant) { return !variant->info().baseline; });
      if (ours > 0 && !baselines_.empty()) {
        throw InputError("--baselines takes only baselines; name our own kernels with --kernel");
      }
    }
    tuning::Scope scope = search_.scope(device);
    scope.walk_knobs = sweep_;
    options_.standings = search_.kernels.empty() && scope.pins.empty();
    if (sweep_ || !options_.standings) {
      options_.candidates = scope;
    }
  }

  tuning::WorkloadResults measure(const kernels::Request& request, tuning::Worker& worker,
                                  tuning::Bench& bench) const {
    ProgressBar bar;
    tuning::Session session(request, worker, search_.session(common_, bar));
    return bench.run(session);
  }

  std::vector<std::string> targets_;
  std::filesystem::path output_;
  std::filesystem::path google_output_;
  std::vector<std::string> baselines_;
  std::vector<std::string> skipped_;
  std::optional<double> time_;
  bool sweep_ = false;
  tuning::BenchOptions options_;
  TargetOptions target_options_;
  SearchOptions search_;
  CommonOptions common_;
};

const Registration bench_registration(
    "bench", "Time the tuned kernel beside the baselines",
    "cometune bench vhtr depleted -o bench.json\n"
    "  cometune bench vhtr --kernel chunked-l1 --knob threads=128,256",
    std::make_unique<Bench>());

}  // namespace
}  // namespace cometune::cli
