#pragma once

#include <span>
#include <vector>

#include "cometune/solver/transport/generation.hpp"

namespace cometune::transport {

/// Of a position in the frame of a mesh's type. In 2-D its z is 0.
Vector place_in_core(const model::Mesh& mesh, const model::MeshShape& shape, Vector position);

/// Sites spread over all material that fissions, in the order of their meshes. Where there is
/// hardly any such material, some have no weight.
std::vector<FissionSite> first_sites(const CoreTables& core, int count, RandomStream random);

/// Takes each negative site's weight from the nearest positive ones, along a curve that fills each
/// mesh in turn. The sum stays as it is, unless it is negative. Left alone, negative sites would
/// breed until the answer drowned in noise. Callers alternate `backwards`, lest the source creep
/// along the curve.
void cancel_negative_sites(const CoreTables& core, std::span<FissionSite> sites, bool backwards);

/// Σ weight · distance², from the sites' centre to each.
double squared_width(const CoreTables& core, std::span<const FissionSite> sites);

/// The same sum from each birth to its site.
double squared_migration(const CoreTables& core, std::span<const Birth> births,
                         std::span<const FissionSite> sites);

}  // namespace cometune::transport
