#pragma once

#include "cometune/solver/model/entry.hpp"
#include "cometune/solver/model/problem.hpp"

namespace cometune::model {

/// What the entries of a core's legend stand for.
class MeshSource {
 public:
  virtual ~MeshSource() = default;

  /// Refuses a name that is not known, whether or not a map uses it.
  virtual void check(const Entry& name) = 0;

  /// The number of the type that a name makes in a shape, `z` above the middle of its layer.
  virtual int type_of(const Entry& name, const MeshShape& shape, double z) = 0;

  /// Moves the types, and any warnings about them, into a problem that has its meshes.
  virtual void finish(Problem& problem) = 0;
};

/// Reads `core` into the problem's types, meshes and warnings.
void read_core(const Entry& core, MeshSource& source, Problem& problem);

}  // namespace cometune::model
