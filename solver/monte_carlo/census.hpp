#pragma once

#include <cstdint>

#include "cometune/base/context.hpp"
#include "cometune/ranks/communicator.hpp"
#include "cometune/solver/model/problem.hpp"
#include "cometune/solver/results/rates.hpp"

namespace cometune::monte_carlo {

struct CensusPlan {
  std::int64_t histories = 0;
  double relaxation = 0;  ///< generations, of the source's shape within a mesh
};

/// Counts the rates in every mesh. It starts from another method's `source`, so only the shape
/// within each mesh has to settle. All ranks call it; only the lead has the source and the rates.
results::Rates take_census(const model::Problem& problem, const results::Rates& source,
                           const CensusPlan& plan, const Context& context,
                           ranks::Communicator& comm);

}  // namespace cometune::monte_carlo
