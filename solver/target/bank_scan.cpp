#include "cometune/solver/target/bank_scan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <string>

#include "cometune/solver/target/choices.hpp"

namespace cometune::target {
namespace {

/// The settings that all positions share.
class SharedSettings {
 public:
  SharedSettings(const model::Problem& solved, double target) : solved_(solved), target_(target) {
    for (const model::MeshType& type : solved.types) {
      histories_.try_emplace(type.digest, type.chosen_histories);
    }
  }

  /// Meshes that are new to it get the histories that this core needs of them, and keep those.
  model::Problem applied_to(const SurveyedCore& core, bool with_powers) {
    model::Problem problem = core.meshed();
    problem.orders = solved_.orders;
    problem.face_groups = solved_.face_groups;
    if (!problem.stated.histories) {
      choose_histories(problem, core.survey(), with_powers ? std::optional(target_) : std::nullopt,
                       target_ / 4);
    }
    for (model::MeshType& type : problem.types) {
      type.chosen_histories =
          histories_.try_emplace(type.digest, type.chosen_histories).first->second;
    }
    return problem;
  }

 private:
  const model::Problem& solved_;
  double target_;
  std::map<std::string, std::optional<model::ChosenHistories>> histories_;  ///< by digest
};

ScanPoint point_of(double position, const comet::Solution& solution) {
  return {.position = position,
          .k = solution.k,
          .k_sigma = solution.k_sigma,
          .converged = solution.converged(),
          .by_comet = true,
          .responses_made = static_cast<int>(solution.library.generated.size())};
}

ScanPoint solve_to_target(TargetedSolver& solver, const model::Problem& problem, double position) {
  const std::optional<results::Results> results = solver.solve(problem);
  ScanPoint point =
      solver.solution() != nullptr ? point_of(position, *solver.solution()) : ScanPoint{position};
  if (results) {
    point.k = results->k;
    point.k_sigma = results->k_sigma;
    point.k_bound = results->k_bound;
    point.converged = results->converged;
    point.misses_target = results->misses_target;
  }
  return point;
}

}  // namespace

std::vector<ScanPoint> scan_bank(const std::function<model::Problem(double)>& read,
                                 const std::vector<double>& positions,
                                 const comet::SolveSettings& settings, const Target& target) {
  const Reporter& reporter = settings.context.reporter;
  const ThreadScope threads(settings.context.threads);
  const double middle = positions[positions.size() / 2];
  reporter.say(fmt::format("Solving at {:g} cm to the target", middle));
  std::optional<TargetedSolver> targeted(std::in_place, settings, target);
  const ScanPoint first = solve_to_target(*targeted, read(middle), middle);

  std::vector<ScanPoint> points;
  if (!first.by_comet || !first.converged) {
    for (const double position : positions) {
      points.push_back(position == middle ? first
                                          : solve_to_target(*targeted, read(position), position));
    }
    return points;
  }

  const model::Problem solved = targeted->last_problem();
  targeted.reset();
  SharedSettings shared(solved, target.k_bound);
  // A rodded or an unrodded mesh counts most at an end of the travel.
  const auto [lowest, highest] = std::ranges::minmax(positions);
  for (const double end : {lowest, highest}) {
    shared.applied_to(SurveyedCore(read(end)), true);
  }
  comet::CometSolver solver(settings);
  for (const double position : positions) {
    if (position == middle) {
      points.push_back(first);
      continue;
    }
    reporter.say(fmt::format("Solving at {:g} cm", position));
    const SurveyedCore core(read(position));
    solver.know_pilot(core.survey().k);
    solver.find_solution(shared.applied_to(core, false));
    points.push_back(point_of(position, solver.solution()));
  }
  return points;
}

}  // namespace cometune::target
