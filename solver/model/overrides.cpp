#include "cometune/solver/model/overrides.hpp"

#include "cometune/solver/model/limits.hpp"

namespace cometune::model {

Problem Overrides::applied_to(Problem problem) const {
  if (space || angle || histories || seed || pin_details || face_groups || has_target) {
    require_geometry(problem, "a change of orders, histories, target, seed or tallies");
  }
  problem.orders.space = space.value_or(problem.orders.space);
  problem.orders.angle = angle.value_or(problem.orders.angle);
  problem.histories = histories.value_or(problem.histories);
  Stated& stated = problem.stated;
  stated = {stated.space || space, stated.angle || angle, stated.histories || histories,
            face_groups ? face_groups : stated.face_groups};
  problem.seed = seed.value_or(problem.seed);
  for (MeshType& type : problem.types) {
    type.pin_details = pin_details;
  }
  check_orders(problem);
  return problem;
}

}  // namespace cometune::model
