#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "cometune/ranks/communicator.hpp"
#include "cometune/solver/model/problem.hpp"

namespace cometune::target {

/// What pilot runs tell of a core before any method is chosen. It is the same on every device.
struct Survey {
  double k = 0;
  /// These two are for one neutron, from its birth to its death.
  double flights = 0;          ///< to a tentative collision, or to a face
  double crossings = 0;        ///< of a face into a mesh
  std::vector<double> shares;  ///< by mesh type, of the crossings
  /// In generations, of the whole source and of its shape within a mesh.
  double relaxation = 0;
  double mesh_relaxation = 0;

  static auto fields(auto& self) {
    return std::tie(self.k, self.flights, self.crossings, self.shares, self.relaxation,
                    self.mesh_relaxation);
  }
};

/// The lead runs the pilots, and all ranks get the result.
Survey survey_of(const model::Problem& problem, ranks::Communicator& comm);

/// The k of mesh types alone in vacuum, by digest. A later core need not run their pilots again.
using BareMeshes = std::map<std::string, double>;

/// The name of a mesh that can have no response in a core of this k, or empty. All ranks call it.
std::string too_reactive_mesh(const model::Problem& problem, double k, BareMeshes& known,
                              ranks::Communicator& comm);

}  // namespace cometune::target
