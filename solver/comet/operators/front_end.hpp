#pragma once

#include <vector>

#include "cometune/kernels/workload.hpp"
#include "cometune/solver/comet/basis/mirror_split.hpp"

// A core's vector J holds the incoming moments of each mesh in turn, in the core's frame. In each
// workload, the matrices of the mesh types follow one another as the library stores them.

namespace cometune::comet {

/// J ← M · R · J, one sweep of the core:
///
///   before     each mesh's moments, turned into its type's frame and split by its mirrors
///   products   one for each mesh and block
///   after      back to moments, and through each face into the neighbour, or back if reflective
///
/// It follows from the geometry alone, so it can be tuned before any response exists.
kernels::Workload current_workload(const model::Problem& problem, const response::Basis& basis,
                                   const std::vector<response::Mirrors>& mirrors);

/// The same as the thesis has it: in plain moments, one product for each pair of a mesh's faces.
kernels::Workload unsplit_workload(const model::Problem& problem, const response::Basis& basis);

/// From J to each mesh's reaction rows, in the frame of its type. `before` and the products are
/// like the sweep's, and `after` undoes the split of each mesh's rows.
kernels::Workload reaction_workload(const model::Problem& problem, const response::Basis& basis);

}  // namespace cometune::comet
