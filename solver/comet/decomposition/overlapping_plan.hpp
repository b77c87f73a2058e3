#pragma once

#include <memory>

#include "cometune/kernels/plan.hpp"
#include "cometune/solver/comet/decomposition/subdomain.hpp"

namespace cometune::comet {

/// The plans of a subdomain's Pieces; null for one that is absent.
struct PiecePlans {
  std::shared_ptr<kernels::Plan> border;
  std::shared_ptr<kernels::Plan> interior;
};

/// One plan for the subdomain's vectors, which every rank applies at once, on the default stream:
///
///   forward      border → send ──── interior ──── receive → add what the borders gave
///   transposed   send ──── interior ──── receive → border
///
/// `mesh_size` is the count of a mesh's currents.
std::shared_ptr<kernels::Plan> make_overlapping_plan(PiecePlans plans, const Subdomain& domain,
                                                     int mesh_size,
                                                     const std::shared_ptr<Device>& device,
                                                     kernels::Precision precision);

}  // namespace cometune::comet
