#pragma once

#include "cometune/solver/model/entry.hpp"
#include "cometune/solver/model/problem.hpp"
#include "cometune/solver/model/reader/banks.hpp"
#include "cometune/solver/model/reader/walls.hpp"

namespace cometune::model {

/// What one mesh holds.
struct Filling {
  const Entry* name = nullptr;
  double z = 0;  ///< of the mesh's centre, above the middle of its layer
  /// Where the tips of rods lie in it: the fill above them, and their height from its centre.
  const Entry* above = nullptr;
  double tips = 0;
  std::vector<WallSide> walls;
};

/// What the entries of a core's legend stand for.
class MeshSource {
 public:
  virtual ~MeshSource() = default;

  /// Refuses a name that is not known, whether or not a map uses it.
  virtual void check(const Entry& name) = 0;

  /// The number of the type that a filling makes in a shape.
  virtual int type_of(const Filling& filling, const MeshShape& shape) = 0;

  /// Moves the types, and any warnings about them, into a problem that has its meshes.
  virtual void finish(Problem& problem) = 0;
};

/// Reads `core` into the problem's types, meshes and warnings.
void read_core(const Entry& core, MeshSource& source, const BankPositions& positions,
               Problem& problem);

}  // namespace cometune::model
