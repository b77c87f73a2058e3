#include "cometune/solver/depletion/deplete.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <set>

#include "cometune/base/error.hpp"
#include "cometune/solver/cycle/burnup/cycles.hpp"
#include "cometune/solver/results/results_folder.hpp"
#include "command.hpp"
#include "common_options.hpp"
#include "output_options.hpp"
#include "progress.hpp"
#include "rating_options.hpp"
#include "saving.hpp"
#include "solver_choice.hpp"

namespace cometune::cli {
namespace {

/// The notes of each solve would drown the steps, and so would its warnings more than once.
Context for_many_solves(Context context) {
  context.reporter.say = Reporter().say;
  context.reporter.warn = [said = std::make_shared<std::set<std::string>>()](const auto& line) {
    if (said->insert(line).second) {
      warn(line);
    }
  };
  return context;
}

class Deplete : public Command {
 public:
  void declare(Arguments& arguments) override {
    arguments.positional("PROBLEM", problem_.file,
                         "The problem file, with its 'depletion' or its 'cycles'");
    arguments.option("-o,--output", "DIR", folder_,
                     "Folder for the results, from which the same command resumes after a kill");
    output_.declare(arguments);
    arguments.option(
        "--chain", "FILE", chain_,
        "A depletion chain in OpenMC's format (default: the file's, or the shipped one)");
    arguments.option("--histories", "N", problem_.histories,
                     "Neutrons to count in each solve (default: the file's, or by the device)");
    arguments.option("--seed", "N", problem_.seed,
                     "Seed of the random numbers, instead of the file's");
    arguments.option("--target-error", "PCM", problem_.target_error,
                     "For cycles: the bound on the error of k in each step's solve (default 100)");
    arguments.option("--bank", "NAME=CM", problem_.banks,
                     "For cycles: hold a bank's tips this high above the core's bottom");
    diffusion_.declare(arguments);
    common_.declare(arguments);
  }

  int run() override {
    refuse_unused(output_.force && !folder_, "--force", "without -o");
    const std::future<void> waking = common_.wake_device();
    const model::Entry top = model::read_yaml(problem_.file);
    return top.find("cycles") != nullptr ? burn_core(top, waking) : burn_pins(top, waking);
  }

 private:
  int burn_pins(const model::Entry& top, const std::future<void>& waking) {
    const std::pair<bool, const char*> for_cycles[] = {
        {problem_.target_error.has_value(), "--target-error"},
        {!problem_.banks.empty(), "--bank"},
        {diffusion_.solver.has_value(), "--solver"},
        {diffusion_.cells.has_value(), "--cells"},
        {diffusion_.axial_cells.has_value(), "--axial-cells"}};
    for (const auto& [is_given, name] : for_cycles) {
      refuse_unused(is_given, name, "on a problem without 'cycles'");
    }
    depletion::Case given = depletion::read_case(top, chain_, problem_reader());
    given.problem = problem_.as_read(std::move(given.problem));
    const Context context = open_context(waking);
    results::Results results =
        deplete(given, problem_reader().library(), context, claim_folder(given.problem));
    if (!results.converged) {
      warn("not converged: the source of some solve still drifted; give more --histories");
    }
    return deliver(results, claimed_ ? &*claimed_ : nullptr, common_.json);
  }

  int burn_core(const model::Entry& top, const std::future<void>& waking) {
    refuse_unused(chain_.has_value(), "--chain", "on 'cycles', which burn by their tables");
    const model::Problem problem = problem_.read();
    const cycle::Plan plan =
        cycle::read_plan(top, std::bind_front(&ProblemOptions::source_of, &problem_));
    const Context context = open_context(waking);
    cycle::CycleRun run{
        .request = {.target = problem_.target(), .context = for_many_solves(context)},
        .reporter = context.reporter,
        .solver_key =
            fmt::format("{} {} {}", diffusion_.solver.value_or("sp1"), diffusion_.cells.value_or(0),
                        diffusion_.axial_cells.value_or(1))};
    const std::unique_ptr<results::Solver> solver =
        solver_for(problem, problem_, diffusion_, run.request.context);
    run.checkpoint = claim_folder(problem);
    auto [results, halt] = cycle::burn_cycles(plan, *solver, run);
    results.rating = RatingOptions().read(problem);
    if (halt) {
      warn("the core could not go on, so these results end before its plan does");
    }
    const int status = deliver(results, claimed_ ? &*claimed_ : nullptr, common_.json);
    if (halt) {
      std::fflush(stdout);
      throw Failure(*halt);
    }
    return status;
  }

  Context open_context(const std::future<void>& waking) {
    waking.wait();
    return common_.context(common_.open_device());
  }

  std::optional<results::Checkpoint> claim_folder(const model::Problem& problem) {
    if (!folder_) {
      return std::nullopt;
    }
    claimed_.emplace(*folder_, output_.writer("deplete", problem.files));
    claimed_->claim();
    return results::Checkpoint{claimed_->checkpoint(), claimed_->writer()};
  }

  ProblemOptions problem_;
  DiffusionOptions diffusion_;
  OutputOptions output_;
  CommonOptions common_;
  std::optional<std::filesystem::path> folder_;
  std::optional<std::filesystem::path> chain_;
  std::optional<results::ResultsFolder> claimed_;
};

const Registration deplete_registration("deplete",
                                        "Burn a pin or an assembly, or a core through its cycles",
                                        "cometune deplete yardas-pin.yaml -o burnt",
                                        std::make_unique<Deplete>());

}  // namespace
}  // namespace cometune::cli
