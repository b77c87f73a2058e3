#pragma once

#include <span>

#include "cometune/solver/model/problem.hpp"
#include "cometune/solver/transport/generation.hpp"

namespace cometune::monte_carlo {

/// About how many generations the slowest error of the source takes to fall by e, from one
/// generation's births and the sites they led to.
///
/// It is Rayleigh's quotient. Let a function f of place have variance V over the source, and change
/// by Δ from a neutron's birth to its fission: then 1 / (1 − dominance ratio) is at least about
/// 2V / ⟨Δ²⟩. The largest is taken over tilts and waves along the axes and cuts across them.
double relaxation_generations(const model::Problem& problem,
                              std::span<const transport::Birth> births,
                              std::span<const transport::FissionSite> sites);

/// The same for a source that is right from mesh to mesh, and wrong only across each: f is a tilt
/// within one mesh, so V = pitch² / 12.
double mesh_relaxation_generations(const model::Problem& problem,
                                   std::span<const transport::Birth> births,
                                   std::span<const transport::FissionSite> sites);

}  // namespace cometune::monte_carlo
