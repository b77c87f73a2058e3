#pragma once

#include <span>

#include "cometune/solver/results/edits.hpp"
#include "cometune/solver/transport/edit_counter.hpp"

namespace cometune::monte_carlo {

/// The means over the populations of a core with that k.
results::SampledEdits edits_from(std::span<const transport::EditCounts> populations,
                                 const transport::CoreMaterials& materials, double k);

/// The kinetics parameters should be within five times the target for k, relative to them: 0.5% at
/// the usual target. This is the greater of their 95% half-widths over that, or 0 without them.
double kinetics_excess(const results::SampledEdits& edits, double target);

/// A few slow neutrons can make a lifetime very noisy, so a run that took `for_k` histories for its
/// k goes on for the kinetics parameters only up to this many.
double most_kinetics_histories(double for_k, double target);

}  // namespace cometune::monte_carlo
