#pragma once

#include "cometune/base/context.hpp"
#include "cometune/ranks/communicator.hpp"
#include "cometune/solver/comet/load_balance/partition.hpp"
#include "cometune/solver/comet/operators/scheme.hpp"

namespace cometune::comet {

/// From timings on the first rank with each kind of device. They are kept in the cache, so that a
/// core is divided alike in every run and its subdomains' profiles stay exact. All ranks call this
/// together, and get the same costs.
Costs measured_costs(const model::Problem& problem, ranks::Communicator& comm,
                     const Context& context, const Scheme& scheme);

}  // namespace cometune::comet
