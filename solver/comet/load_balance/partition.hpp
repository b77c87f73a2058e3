#pragma once

#include <vector>

#include "cometune/solver/model/problem.hpp"

namespace cometune::comet {

/// Seconds that things add to one application, on a rank of speed 1.
struct Costs {
  std::vector<double> meshes;  ///< by type, for each of its meshes
  std::vector<double> types;   ///< for a rank that has any mesh of the type
  /// The same if k changed at every application. It also stands for the memory that a type takes.
  std::vector<double> holdings;
  double cut_face = 0;
  std::vector<double> speeds;  ///< by rank
};

/// The rank of each mesh. The core is halved again and again, where the two sides take equally
/// long: across x, y or z, or between mesh types, whichever holds and cuts least. With more ranks
/// than meshes, the last ranks get none.
std::vector<int> partition(const model::Problem& problem, const Costs& costs);

}  // namespace cometune::comet
