#include "cometune/solver/core/solve.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cometune/harness/build_stamp.hpp"
#include "cometune/kernels/error.hpp"
#include "cometune/ranks/launch.hpp"
#include "cometune/solver/core/parts/division.hpp"
#include "cometune/solver/core/workloads.hpp"
#include "cometune/solver/output/results_folder.hpp"
#include "cometune/solver/response/cache_space.hpp"
#include "cometune/tuning/profiles/store.hpp"
#include "cometune/tuning/tune.hpp"
#include "command.hpp"
#include "common_options.hpp"
#include "launched.hpp"
#include "output_options.hpp"
#include "problem_options.hpp"
#include "progress.hpp"
#include "rating_options.hpp"
#include "saving.hpp"
#include "scheme_options.hpp"
#include "search_options.hpp"
#include "stopping_options.hpp"

namespace cometune::cli {
namespace {

void print_answer(const output::Results& results) {
  const core::Solution& solution = *results.solution;
  fmt::print("{}", output::headline(results));
  fmt::print("  {} in {} precision: {} applications and {} of low order, on {}{}\n",
             solution.method, solution.precision, solution.applications,
             solution.low_order_applications,
             solution.ranks.size() > 1 ? fmt::format("{} ranks of ", solution.ranks.size()) : "",
             results.origin.device);
  std::int64_t bytes_sent = 0;
  for (const core::RankReport& rank : solution.ranks) {
    bytes_sent += rank.load.bytes_sent;
  }
  if (bytes_sent > 0) {
    fmt::print("  exchange: {:.4g} MB of cut faces through {}\n",
               1e-6 * static_cast<double>(bytes_sent), solution.ranks.front().exchange);
  }
  for (std::size_t rank = 1; rank < solution.ranks.size(); ++rank) {
    const profiles::Match match = solution.ranks[rank].load.match;
    if (match != solution.ranks.front().load.match && solution.ranks[rank].load.meshes > 0) {
      fmt::print("  rank {}: {}, profile match {}\n", rank, solution.ranks[rank].kernel,
                 name_of(match));
    }
  }
  fmt::print("  iteration's estimated error: {:.1e} in k, {:.1e} in the worst pin{}\n",
             solution.distance.k_error, solution.distance.powers_error,
             solution.converged() ? "" : "; unconverged, so it may be far larger");
  fmt::print("  seconds: generate {:.2f}, load {:.2f}, solve {:.3f}\n",
             solution.library.generate_seconds, solution.library.load_seconds,
             solution.solve_seconds);
}

std::string why_unconverged(const model::Problem& problem, const core::SolveSettings& settings,
                            const core::Solution& solution, const std::filesystem::path& folder) {
  const core::Ending ending = solution.ending;
  if (ending == core::Ending::negative) {
    return "the leakage or a pin's power is negative, so the expansion is too short; raise --space";
  }
  if (ending == core::Ending::inexact) {
    return fmt::format(
        "the residual is under its threshold, but the powers may be off by {:.1e}; use "
        "--tolerance, in mixed or double precision",
        solution.distance.powers_error);
  }
  if (ending == core::Ending::out_of_applications) {
    return fmt::format("raise --max-applications; --start-from {} goes on from here",
                       folder.string());
  }
  if (ending == core::Ending::tied) {
    const bool is_single = settings.scheme.precision == core::Precision::single;
    return fmt::format(
        "rounding outweighs the few neutrons that parts of the core exchange, so how they share "
        "the power is unknown; {}solve each part alone",
        is_single ? "leave out --precision single, or " : "");
  }
  return "no fundamental mode was found; " + core::remedy_for_no_mode(problem);
}

std::filesystem::path restart_file(const std::filesystem::path& start) {
  std::error_code unreadable;
  return is_directory(start, unreadable) ? start / "restart.h5" : start;
}

std::shared_ptr<const core::Restart> read_start(const std::filesystem::path& path,
                                                const model::Problem& problem) {
  std::error_code unreadable;
  const std::filesystem::path file = restart_file(path);
  if (!exists(file, unreadable)) {
    throw InputError(fmt::format(
        "--start-from: there is no {}; name the folder of an earlier solve", file.string()));
  }
  try {
    return std::make_shared<const core::Restart>(core::read_restart(file, problem));
  } catch (const Failure& error) {
    throw InputError(fmt::format("--start-from: {}", error.what()));
  }
}

class Solve : public Command {
 public:
  void declare(Arguments& arguments) override {
    problem_.declare(arguments);
    arguments.required("-o,--output", "DIR", folder_, "Folder for the results");
    output_.declare(arguments);
    scheme_.declare(arguments);
    stopping_.declare(arguments);
    arguments.option("--target-sigma", "PCM", target_sigma_,
                     "Add histories until the standard deviation of k is this small");
    arguments.flag("--power-sigma", power_sigma_,
                   "Also find the standard deviations of the powers");
    arguments.flag("--adjoint", adjoint_, "Also find the adjoint solution");
    rating_.declare(arguments);
    arguments.option("--start-from", "DIR", start_, "Start from the results of a similar core");
    arguments.option("--checkpoint-every", "SECONDS", checkpoint_seconds_,
                     "Save the iterate this often, for the same command to resume (default 30)");
    arguments.flag("--tune", tune_, "First tune the kernels for this problem and device");
    arguments.option("--budget", "SECONDS", budget_, "Time for that tune (default 30)");
    arguments.choice("--exchange", core::carrier_names(), exchange_,
                     "What carries faces between ranks (default auto). If it is named, a lone rank "
                     "sends its periodic faces to itself");
    arguments.choice("--overlap", {"auto", "yes", "no"}, overlap_,
                     "Whether ranks send faces while they sweep (default auto: yes, unless all are "
                     "on one machine's CPU)");
    common_.declare(arguments);
  }

  RankUse rank_use() const override { return RankUse::team; }

  int run() override {
    refuse_unused(budget_ && !tune_, "--budget", "without --tune");
    const std::vector<std::string>& carriers = core::carrier_names();
    const auto carrier =
        static_cast<core::Carrier>(std::ranges::find(carriers, exchange_) - carriers.begin());
    if (carrier == core::Carrier::mpi) {
      ranks::join();
    }
    const model::Problem problem = problem_.read();
    const output::ResultsFolder folder(folder_, output_.writer("solve", inputs_of(problem)));
    const core::SolveSettings settings = read_settings(problem, folder);
    const response::CacheSpace cache(settings.cache);
    const std::optional<output::Rating> rating = rating_.read(problem);
    if (ranks::world().leads()) {
      folder.claim();
    }

    const auto overlap = overlap_ == "auto" ? std::nullopt : std::optional(overlap_ == "yes");
    const core::Part part = core::divide_core(problem, ranks::world(), settings, carrier, overlap);
    if (tune_) {
      core::require_memory(part, settings);
      tune(part, settings);
    }
    const core::Solution solution = core::solve(part, settings);
    if (!part.team().leads()) {
      return 0;
    }
    if (!solution.converged()) {
      warn("not converged: " + why_unconverged(problem, settings, solution, folder_));
    }
    output::Results results =
        output::results_of(problem, solution,
                           {harness::build_stamp.version, harness::build_stamp.commit,
                            command_line(), settings.device->info().name});
    results.rating = rating;
    results.warnings = warnings_so_far();
    // The results may need the room, even if this solve has stored nothing.
    cache.enforce_cap(settings.reporter);
    save_and_print(folder, results, [&] { print(results); });
    if (!common_.json) {
      fmt::print("Results are in {}\n", folder_.string());
    }
    return solution.converged() ? 0 : 1;
  }

 private:
  profiles::Paths inputs_of(const model::Problem& problem) const {
    profiles::Paths inputs = problem.files;
    std::error_code absent;
    // A solve may go on from the results that it replaces.
    if (start_ && !equivalent(absolute(restart_file(*start_)).parent_path(), folder_, absent)) {
      inputs.push_back(restart_file(*start_));
    }
    return inputs;
  }

  void print(const output::Results& results) const {
    if (common_.json) {
      fmt::print("{}", output::summary_json(results));
    } else {
      print_answer(results);
    }
  }

  /// Each rank tunes what it will run.
  void tune(const core::Part& part, const core::SolveSettings& settings) const {
    const double budget = budget_.value_or(30);
    require_seconds("--budget", budget);
    require_own_device(settings.device->info());
    std::vector<kernels::Request> requests;
    for (core::Job& job : core::jobs_of(part, settings.scheme)) {
      requests.push_back(std::move(job).on(settings.device));
      profiles::check_profile_path(profiles::key_of(requests.back()), settings.cache, output_.force,
                                   part.problem().files);
    }
    for (const kernels::Request& request : requests) {
      ProgressBar bar;
      tuning::SessionOptions session = SearchOptions().session(common_, bar);
      session.force = output_.force;
      tuning::tune(request, session,
                   {.budget_seconds = budget / static_cast<double>(requests.size())});
    }
  }

  core::SolveSettings read_settings(const model::Problem& problem,
                                    const output::ResultsFolder& folder) const {
    require_seconds("--checkpoint-every", checkpoint_seconds_);
    if (target_sigma_ && *target_sigma_ <= 0) {
      throw InputError("--target-sigma must be positive");
    }
    const core::Scheme scheme = scheme_.read();
    return {
        .device = common_.open_device(),
        .cache = common_.cache(),
        .scheme = scheme,
        .criteria = stopping_.criteria(scheme.numbers()),
        .inner = stopping_.inner(scheme.method),
        .adjoint = adjoint_,
        .power_sigma = power_sigma_,
        .target_sigma = target_sigma_ ? std::optional(1e-5 * *target_sigma_) : std::nullopt,
        .start = start_ && ranks::world().leads() ? read_start(*start_, problem) : nullptr,
        .checkpoints = core::Checkpoints{folder.checkpoint(), checkpoint_seconds_, folder.writer()},
        .reporter = terminal_reporter()};
  }

  ProblemOptions problem_;
  OutputOptions output_;
  CommonOptions common_;
  SchemeOptions scheme_;
  StoppingOptions stopping_;
  RatingOptions rating_;
  std::filesystem::path folder_;
  std::optional<double> target_sigma_;
  bool power_sigma_ = false;
  bool adjoint_ = false;
  std::optional<std::filesystem::path> start_;
  double checkpoint_seconds_ = core::Checkpoints().seconds;
  bool tune_ = false;
  std::optional<double> budget_;
  std::string exchange_ = "auto";
  std::string overlap_ = "auto";
};

const Registration solve_registration("solve", "Find a core's k and pin powers",
                                      "cometune solve c5g7-2d.yaml -o c5g7",
                                      std::make_unique<Solve>());

}  // namespace
}  // namespace cometune::cli
