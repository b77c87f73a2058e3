#pragma once

#include <memory>

#include "cometune/solver/comet/solution.hpp"
#include "cometune/solver/results/results.hpp"

namespace cometune::comet {

/// Only for the lead, which has the whole core's rates.
results::Results results_of(const model::Problem& problem, std::shared_ptr<const Solution> solution,
                            const DeviceInfo& device);

}  // namespace cometune::comet
