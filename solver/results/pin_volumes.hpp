#pragma once

#include <vector>

#include "cometune/solver/model/problem.hpp"

namespace cometune::results {

/// The fuel in each mesh's pins in turn, in cm³, or cm² in 2-D. It is sampled, since a pin may have
/// any shape and be cut by its mesh.
std::vector<double> pin_volumes(const model::Problem& problem);

}  // namespace cometune::results
