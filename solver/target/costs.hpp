#pragma once

#include "cometune/solver/target/survey.hpp"

// Costs are counted in flights, the steps of a Monte Carlo history. They depend on no clock and no
// device, so that every machine makes the same choice.

namespace cometune::target {

/// The histories for each slice of a pin that give it a noise of about ten times the target.
double histories_per_slice(double target);

/// For the fluxes and currents of the cells that were joined or dropped.
std::int64_t census_histories(std::size_t cells, double target);

/// How many cores the response of a user's mesh is taken to serve.
inline constexpr double usual_uses = 10;

/// Whether surfaces shape the core and it has no pins to shuffle, as with a sphere or one pin cell.
bool is_one_body(const model::Problem& problem);

/// What COMET may cost for that target: what Monte Carlo would for the k of each core that `uses`
/// its responses, and what Monte Carlo would for pin powers as good as COMET's.
double comet_allowance(const model::Problem& problem, const Survey& survey, double target,
                       double uses = usual_uses);

/// Of generating all of a problem's responses, and solving with them.
double comet_cost(const model::Problem& problem, const Survey& survey);

}  // namespace cometune::target
