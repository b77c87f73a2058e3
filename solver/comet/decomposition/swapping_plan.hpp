#pragma once

#include <memory>

#include "cometune/kernels/plan.hpp"
#include "cometune/solver/comet/decomposition/subdomain.hpp"

namespace cometune::comet {

/// For a subdomain that is swept in one piece, which leaves the outgoing faces where the incoming
/// ones belong. Every rank applies it at once, on the default stream:
///
///   forward      sweep → swap those faces with the peers
///   transposed   swap those faces, in a copy → sweep
std::shared_ptr<kernels::Plan> make_swapping_plan(std::shared_ptr<kernels::Plan> sweep,
                                                  const Subdomain& domain, int mesh_size,
                                                  const std::shared_ptr<Device>& device,
                                                  kernels::Precision precision);

}  // namespace cometune::comet
