#include "problem_options.hpp"

#include "cometune/solver/comet/eigen/restart.hpp"
#include "cometune/solver/model/limits.hpp"
#include "launched.hpp"
#include "progress.hpp"

namespace cometune::cli {

void ProblemOptions::declare(Arguments& arguments) {
  arguments.positional("PROBLEM", file, "The problem file");
  arguments.option("--space", "N", space, "Order of the expansion in space, instead of the file's");
  arguments.option("--angle", "N", angle, "Order of the expansion in angle, instead of the file's");
  arguments.option("--histories", "N", histories,
                   "Source neutrons for each distinct mesh, instead of the file's");
  arguments.option("--seed", "N", seed, "Seed of the random numbers, instead of the file's");
  arguments.flag("--pin-details", pin_details,
                 "Also find each pin's group fluxes and reaction rates");
}

model::Problem ProblemOptions::read(model::Tracking tracking) const {
  model::Problem problem = model::read_problem(file, tracking);
  for (const std::string& warning : problem.warnings) {
    warn(warning);
  }
  if (space || angle || histories || seed || pin_details) {
    model::require_geometry(problem, "a change of orders, histories, seed or tallies");
  }
  problem.orders.space = space.value_or(problem.orders.space);
  problem.orders.angle = angle.value_or(problem.orders.angle);
  problem.histories = histories ? model::parse_histories(*histories) : problem.histories;
  problem.seed = seed.value_or(problem.seed);
  for (model::MeshType& type : problem.types) {
    type.pin_details = pin_details;
  }
  model::check_orders(problem);
  if (world().size() > 1) {
    ranks::require_same(world(), comet::digest_of(problem), "their problems");
  }
  return problem;
}

}  // namespace cometune::cli
