#pragma once

#include <vector>

#include "cometune/solver/comet/decomposition/subdomain.hpp"
#include "cometune/solver/comet/response/responses.hpp"
#include "cometune/solver/results/rates.hpp"

namespace cometune::comet {

/// The neutrons of all groups that cross each face of the whole core.
struct Crossings {
  std::vector<double> incoming;  ///< [mesh][face]
  std::vector<double> outgoing;  ///< [mesh][face], as the mesh's response to `incoming`
  /// [mesh][face in][face out]: roughly what one face's incoming neutrons add to `outgoing`.
  std::vector<double> passing;
};

/// From the rates of each rank's subdomain. All ranks call it, and get the same.
Crossings crossings_of(const Subdomain& domain, const Responses& responses,
                       const results::Rates& rates, double k);

}  // namespace cometune::comet
