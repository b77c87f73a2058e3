#pragma once

#include <string>

#include "cometune/kernels/variant.hpp"
#include "random_workloads.hpp"

namespace cometune::testing {

/// Runs a plan for a workload of batches in both directions, on buffers that are often misaligned
/// and have NaN around and between their parts. The right answer comes from the batches' definition
/// alone. Returns what was wrong; empty if nothing was.
std::string try_batches(const kernels::Request& request, const kernels::Candidate& candidate,
                        Random& random);

}  // namespace cometune::testing
