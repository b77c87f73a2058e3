#pragma once

#include <span>
#include <vector>

#include "cometune/solver/model/problem.hpp"

namespace cometune::nuclides {

/// Meshes whose materials shield each other. Every boundary is a mirror. A region is all that has
/// one material's name, in the order of transport::CoreMaterials.
struct Lattice {
  std::span<const model::MeshType> types;
  std::span<const model::Mesh> meshes;
};

struct alignas(8) Segment {
  float length = 0;  ///< cm
  int region = 0;
};

/// Its first segments only let the flux along it forget how it began.
struct RaySpan {
  int first = 0;
  int first_counted = 0;
  int end = 0;
};

/// The first so many rays.
struct RaySample {
  int rays = 0;
  std::vector<double> lengths;  ///< that count, by region
};

/// Straight lines through a lattice, from quasi-random points and in quasi-random directions, as in
/// the random ray method (Tramm et al., J. Comput. Phys. 342 (2017) 229). They need no mesh of
/// their own, and are the same in every run. More of them aim at any region that few meshes
/// have.
struct Rays {
  std::vector<Segment> segments;
  std::vector<RaySpan> spans;
  RaySample few;
  RaySample all;
  std::vector<double> volumes;  ///< by region, in any unit
};

/// Throws InputError for a surface that rays cannot take.
Rays trace_rays(const Lattice& lattice);

/// Of each material in a mesh of a 2-D core, in cm².
std::vector<double> areas_in(const model::MeshType& type);

}  // namespace cometune::nuclides
