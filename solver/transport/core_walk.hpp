#pragma once

#include <span>
#include <vector>

#include "cometune/solver/model/problem.hpp"
#include "cometune/solver/transport/flight.hpp"

namespace cometune::transport {

/// Where fission neutrons are born.
struct FissionSite {
  int mesh = 0;
  Vector position;  ///< in the frame of the mesh's type
  double weight = 0;
};

/// What some histories of one fission generation leave behind.
struct Offspring {
  std::vector<FissionSite> sites;
  std::vector<double> leakage;  ///< by group
};

/// Follows neutrons from mesh to mesh through a whole core, from birth to death. It is made for
/// pilot runs: scattering is bent to be nowhere negative, so that all weights are positive.
class CoreWalk {
 public:
  CoreWalk(std::span<const model::MeshType> types, std::span<const model::Mesh> meshes);

  /// Adds one history's fission sites and leakage.
  void follow(const FissionSite& birth, RandomStream& random, Offspring& offspring) const;

 private:
  int sample_birth_group(const FissionSite& birth, RandomStream& random) const;

  /// Takes a neutron through a face; returns the mesh it is then in, or −1 if it has leaked.
  int cross(int mesh, int face, Neutron& neutron) const;

  std::span<const model::MeshType> types_;
  std::span<const model::Mesh> meshes_;
  std::vector<Physics> physics_;
  std::vector<MeshView> views_;
};

}  // namespace cometune::transport
