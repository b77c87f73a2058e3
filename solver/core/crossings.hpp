#pragma once

#include <vector>

#include "cometune/solver/core/responses.hpp"
#include "cometune/solver/core/solution.hpp"

namespace cometune::core {

/// The neutrons of all groups that cross each face of the whole core.
struct Crossings {
  std::vector<double> incoming;  ///< [mesh][face]
  std::vector<double> outgoing;  ///< [mesh][face], as the mesh's response to `incoming`
  /// [mesh][face in][face out]: roughly what one face's incoming neutrons add to `outgoing`.
  std::vector<double> passing;
};

/// From the rates of each rank's part. All ranks call it, and get the same.
Crossings crossings_of(const Part& part, const Responses& responses, const Rates& rates, double k);

}  // namespace cometune::core
