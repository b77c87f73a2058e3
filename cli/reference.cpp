#include <fmt/core.h>

#include "cometune/harness/build_stamp.hpp"
#include "cometune/ranks/launch.hpp"
#include "cometune/solver/output/results_folder.hpp"
#include "cometune/solver/reference/monte_carlo.hpp"
#include "command.hpp"
#include "common_options.hpp"
#include "output_options.hpp"
#include "problem_options.hpp"
#include "progress.hpp"
#include "rating_options.hpp"
#include "saving.hpp"

namespace cometune::cli {
namespace {

void print_estimate(const output::Results& results) {
  const reference::Estimate& estimate = *results.estimate;
  fmt::print("{}", output::headline(results));
  if (!results.powers.pins.empty()) {
    fmt::print("  mean σ of the powers: meshes {:.2g}%, pins {:.2g}%\n",
               100 * estimate.mean_mesh_noise, 100 * estimate.mean_pin_noise);
  }
  fmt::print("  Monte Carlo: {} histories at {:.3g} a second, on {}\n", estimate.histories,
             estimate.histories_per_second(), results.origin.device);
  fmt::print("  seconds: settle {:.2f}, count {:.2f}\n", estimate.settling_seconds,
             estimate.seconds);
}

class Reference : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.positional("PROBLEM", problem_.file, "The problem file");
    arguments.option("-o,--output", "DIR", folder_, "Folder for the results, as of a solve");
    output_.declare(arguments);
    arguments.option("--histories", "N", problem_.histories,
                     "Neutrons to count in the whole core (default: the file's histories)");
    arguments.option("--seed", "N", problem_.seed,
                     "Seed of the random numbers, instead of the file's");
    arguments.option("--settle", "N", settling_generations_,
                     "Generations before counting starts (default: chosen from the core)");
    rating_.declare(arguments);
    // It stores nothing in the cache, but takes --cache so that a solve's options serve it too.
    common_.declare(arguments);
  }

  RankUse rank_use() const override { return RankUse::team; }

  int run() override {
    const model::Problem problem = problem_.read(model::Tracking::through_core);
    model::require_geometry(problem, "Monte Carlo");
    const std::optional<output::Rating> rating = rating_.read(problem);
    refuse_unused(rating && !folder_ && !common_.json, "--power", "without -o or --json");
    refuse_unused(output_.force && !folder_, "--force", "without -o");
    const auto device = common_.open_device();
    std::optional<output::ResultsFolder> folder;
    if (folder_ && ranks::world().leads()) {
      folder.emplace(*folder_, output_.writer("reference", problem.files));
      folder->claim();
    }

    const reference::Estimate estimate =
        reference::run_monte_carlo(problem, *device,
                                   {problem.histories, problem.seed, settling_generations_,
                                    terminal_reporter(), &ranks::world()});
    if (!ranks::world().leads()) {
      return 0;
    }
    if (!estimate.settled) {
      warn(fmt::format(
          "not converged: the source still drifted after {} generations; raise that with --settle",
          estimate.settling_generations));
    }
    output::Results results =
        output::results_of(problem, estimate,
                           {harness::build_stamp.version, harness::build_stamp.commit,
                            command_line(), device->info().name});
    results.rating = rating;
    results.warnings = warnings_so_far();
    if (folder) {
      save_and_print(*folder, results, [&] { print(results); });
    } else {
      print(results);
    }
    if (folder && !common_.json) {
      fmt::print("Results are in {}\n", folder->path().string());
    }
    return estimate.settled ? 0 : 1;
  }

 private:
  void print(const output::Results& results) const {
    if (common_.json) {
      fmt::print("{}", output::summary_json(results));
    } else {
      print_estimate(results);
    }
  }

  ProblemOptions problem_;
  OutputOptions output_;
  CommonOptions common_;
  RatingOptions rating_;
  std::optional<std::filesystem::path> folder_;
  std::optional<int> settling_generations_;
};

const Registration reference_registration("reference",
                                          "Find k and pin powers by whole-core Monte Carlo",
                                          "cometune reference c5g7-2d.yaml -o c5g7-reference",
                                          std::make_unique<Reference>());

}  // namespace
}  // namespace cometune::cli
