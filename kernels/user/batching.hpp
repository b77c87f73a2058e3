#pragma once

#include <vector>

#include "cometune/kernels/batches.hpp"
#include "cometune/kernels/variant.hpp"

/// A user writes a kernel only for batches, so any other workload is made into some. Matrices of
/// one size that lie at equal steps and have equally many products form a batch where they are,
/// and two more maps gather their inputs and add up their outputs.
namespace cometune::kernels::user {

/// In the request's direction.
std::vector<DirectedBatch> batches_for(const Request& request);

/// The maps that surround those batches, each list in the order of running.
struct Surroundings {
  std::vector<SparseMap> before;
  std::vector<SparseMap> after;
};

Surroundings surroundings_of(const Request& request);

}  // namespace cometune::kernels::user
