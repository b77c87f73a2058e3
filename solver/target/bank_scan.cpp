#include "cometune/solver/target/bank_scan.hpp"

#include <fmt/format.h>

#include "cometune/solver/target/bank_curve.hpp"

namespace cometune::target {
namespace {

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

  BankCurve curve(read, positions, targeted->last_problem(), settings, target.k_bound);
  targeted.reset();
  // The curve is moved onto the one answer that has a bound, which changes no worth.
  const BankCurve::Value at_middle = curve.at(middle);
  const double shift = 1 / first.k - 1 / at_middle.k;
  ScanPoint audited = first;
  audited.converged = at_middle.converged;
  audited.responses_made += curve.responses_made();
  for (const double position : positions) {
    if (position == middle) {
      points.push_back(audited);
      continue;
    }
    reporter.say(fmt::format("Solving at {:g} cm", position));
    const int made_before = curve.responses_made();
    const BankCurve::Value value = curve.at(position);
    points.push_back({.position = position,
                      .k = 1 / (1 / value.k + shift),
                      .k_sigma = value.k_sigma,
                      .converged = value.converged,
                      .by_comet = true,
                      .responses_made = curve.responses_made() - made_before});
  }
  return points;
}

}  // namespace cometune::target
