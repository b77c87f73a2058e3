#pragma once

#include <memory>

#include "cometune/kernels/plan.hpp"
#include "cometune/solver/core/parts/part.hpp"
#include "cometune/solver/core/vectors.hpp"

namespace cometune::core {

/// The plans of a part's Pieces; null for one that is absent.
struct PiecePlans {
  std::unique_ptr<kernels::Plan> border;
  std::unique_ptr<kernels::Plan> interior;
};

/// One plan for the part's vectors, which every rank applies at once, on the default stream:
///
///   forward      border → send ──── interior ──── receive → add what the borders gave
///   transposed   send ──── interior ──── receive → border
///
/// `mesh_size` is the count of a mesh's currents.
std::unique_ptr<kernels::Plan> make_split_plan(PiecePlans plans, const Part& part, int mesh_size,
                                               const std::shared_ptr<kernels::Device>& device,
                                               kernels::Precision precision);

}  // namespace cometune::core
