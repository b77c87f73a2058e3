#pragma once

#include <memory>

#include "cometune/kernels/plan.hpp"
#include "cometune/solver/core/parts/part.hpp"
#include "cometune/solver/core/vectors.hpp"

namespace cometune::core {

/// For a part that is swept in one piece, which leaves the outgoing faces where the incoming ones
/// belong. Every rank applies it at once, on the default stream:
///
///   forward      sweep → swap those faces with the peers
///   transposed   swap those faces, in a copy → sweep
std::unique_ptr<kernels::Plan> make_swapping_plan(std::unique_ptr<kernels::Plan> sweep,
                                                  const Part& part, int mesh_size,
                                                  const std::shared_ptr<kernels::Device>& device,
                                                  kernels::Precision precision);

}  // namespace cometune::core
