#pragma once

#include "cometune/solver/target/survey.hpp"

// Costs are counted in flights, the steps of a Monte Carlo history. They depend on no clock and no
// device, so that every machine makes the same choice.

namespace cometune::target {

/// What COMET may cost for that target: ten times what Monte Carlo would for k alone. Its pin
/// powers are far less noisy, and its responses serve the next core.
double comet_allowance(const Survey& survey, double target);

/// Of generating all of a problem's responses, and solving with them.
double comet_cost(const model::Problem& problem, const Survey& survey);

}  // namespace cometune::target
