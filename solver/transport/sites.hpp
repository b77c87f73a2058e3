#pragma once

#include <span>
#include <vector>

#include "cometune/solver/transport/generation.hpp"

namespace cometune::transport {

/// Sites spread over all material that fissions, in the order of their meshes. Where there is
/// hardly any such material, some have no weight.
std::vector<FissionSite> first_sites(const CoreTables& core, int count, RandomStream random);

/// Takes each negative site's weight from the nearest positive ones, along a curve that fills each
/// mesh in turn. The sum stays as it is, unless it is negative. Left alone, negative sites would
/// breed until the answer drowned in noise. Callers alternate `backwards`, lest the source creep
/// along the curve.
void cancel_negative_sites(const CoreTables& core, std::span<FissionSite> sites, bool backwards);

}  // namespace cometune::transport
