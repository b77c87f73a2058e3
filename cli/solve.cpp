#include "cometune/solver/core/solve.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cometune/harness/build_stamp.hpp"
#include "cometune/kernels/error.hpp"
#include "cometune/solver/core/core_solver.hpp"
#include "cometune/solver/output/results.hpp"
#include "cometune/tuning/profiles/staged_file.hpp"
#include "cometune/tuning/tune.hpp"
#include "command.hpp"
#include "common_options.hpp"
#include "problem_options.hpp"
#include "progress.hpp"
#include "search_options.hpp"

namespace cometune::cli {
namespace {

/// The thesis' threshold, for whichever of the two is not given.
constexpr double default_epsilon = 3.16e-7;

void print_answer(const output::Results& results, const std::filesystem::path& folder) {
  const core::Solution& solution = *results.solution;
  fmt::print("{}", output::headline(results));
  fmt::print("  {}: {} applications and {} of low order, on {}\n", solution.method,
             solution.applications, solution.low_order_applications, results.origin.device);
  fmt::print("  seconds: generate {:.2f}, load {:.2f}, solve {:.3f}\n",
             solution.library.generate_seconds, solution.library.load_seconds,
             solution.solve_seconds);
  fmt::print("Results are in {}\n", folder.string());
}

class Solve : public Command {
 public:
  void declare(Arguments& arguments) override {
    problem_.declare(arguments);
    arguments.required("-o,--output", "DIR", folder_, "Folder for the results");
    arguments.choice("--method", core::method_names(), method_, "Eigensolver (default two-level)");
    arguments.choice("--precision", {"single", "double"}, precision_,
                     "Of the responses and currents (default double)");
    arguments.option("--tolerance", "X", tolerance_,
                     "Stop at this estimated relative error of k and the currents (default 1e-7)");
    arguments.option("--currents-epsilon", "X", currents_epsilon_,
                     "Stop on thresholds instead: this one on the currents' residual");
    arguments.option("--eigenvalue-epsilon", "X", eigenvalue_epsilon_,
                     "Stop on thresholds instead: this one on the relative change of k");
    arguments.option("--max-applications", "N", most_applications_,
                     "Give up after this many sweeps of the core (default 100000)");
    arguments.option("--min-inner", "N", inner_.least,
                     "For power and chebyshev: the fewest sweeps at one k (default 1)");
    arguments.option("--max-inner", "N", inner_.most,
                     "For power and chebyshev: the most sweeps at one k (default 250)");
    arguments.flag("--tune", tune_, "First tune the kernels for this problem and device");
    arguments.option("--budget", "SECONDS", budget_, "Time for that tune (default 30)");
    common_.declare(arguments);
  }

  int run() override {
    const model::Problem problem = problem_.read();
    const core::SolveSettings settings = read_settings();
    // A folder that cannot be written should not come to light only after the work.
    {
      const profiles::StagedFile probe(folder_ / "summary.json");
    }

    if (tune_) {
      tune(problem, settings);
    }
    const core::Solution solution = core::solve(problem, settings);
    const output::Results results =
        output::results_of(problem, solution,
                           {harness::build_stamp.version, harness::build_stamp.commit,
                            command_line(), settings.device->info().name, precision_});
    output::write_results(folder_, results);
    if (common_.json) {
      fmt::print("{}", output::summary_json(results));
    } else {
      print_answer(results, folder_);
    }

    if (solution.ending == core::Ending::out_of_applications) {
      warn("not converged: raise --max-applications, or loosen the tolerance");
    } else if (!solution.converged()) {
      warn("not converged: no fundamental mode was found; raise the histories or the orders");
    }
    return solution.converged() ? 0 : 1;
  }

 private:
  void tune(const model::Problem& problem, const core::SolveSettings& settings) const {
    require_seconds("--budget", budget_);
    const auto workloads = core::sweep_workloads(problem, settings.method);
    for (const kernels::Workload& workload : workloads) {
      ProgressBar bar;
      tuning::tune({workload, settings.device, core::accuracy_of(settings.precision)},
                   SearchOptions().session(common_, bar),
                   {.budget_seconds = budget_ / static_cast<double>(workloads.size())});
    }
  }

  core::SolveSettings read_settings() const {
    const kernels::Precision precision =
        precision_ == "single" ? kernels::Precision::float32 : kernels::Precision::float64;
    if (inner_.most < std::max(inner_.least, 1)) {
      throw InputError("--max-inner must be at least 1, and at least --min-inner");
    }
    const auto& names = core::method_names();
    return {.device = common_.open_device(),
            .cache = common_.cache(),
            .precision = precision,
            .method = static_cast<core::Method>(std::ranges::find(names, method_) - names.begin()),
            .criteria = read_criteria(precision),
            .inner = inner_,
            .reporter = terminal_reporter()};
  }

  core::Criteria read_criteria(kernels::Precision precision) const {
    for (const std::optional<double>& limit :
         {tolerance_, currents_epsilon_, eigenvalue_epsilon_}) {
      if (limit && !(*limit > 0 && *limit < 1)) {
        throw InputError(
            fmt::format("a tolerance or epsilon must lie between 0 and 1, not {}", *limit));
      }
    }
    core::Criteria criteria = core::default_criteria(precision);
    if (currents_epsilon_ || eigenvalue_epsilon_) {
      if (tolerance_) {
        throw InputError("give either --tolerance or the epsilons: each replaces the other");
      }
      criteria.thresholds = {currents_epsilon_.value_or(default_epsilon),
                             eigenvalue_epsilon_.value_or(default_epsilon)};
    } else if (tolerance_) {
      criteria = {.tolerance = *tolerance_};
    }
    criteria.most_applications = most_applications_.value_or(criteria.most_applications);
    if (criteria.most_applications < 1) {
      throw InputError("--max-applications must be at least 1");
    }
    return criteria;
  }

  ProblemOptions problem_;
  CommonOptions common_;
  std::filesystem::path folder_;
  std::string method_ = "two-level";
  std::string precision_ = "double";
  core::InnerLimits inner_;
  bool tune_ = false;
  double budget_ = 30;
  std::optional<double> tolerance_;
  std::optional<double> currents_epsilon_;
  std::optional<double> eigenvalue_epsilon_;
  std::optional<std::int64_t> most_applications_;
};

const Registration registration("solve", "Find a core's k and pin powers",
                                "cometune solve datasets/c5g7-2d.yaml -o c5g7",
                                std::make_unique<Solve>());

}  // namespace
}  // namespace cometune::cli
