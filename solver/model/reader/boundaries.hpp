#pragma once

#include <span>
#include <vector>

#include "cometune/solver/model/entry.hpp"
#include "cometune/solver/model/link.hpp"

namespace cometune::model {

Names face_names(const MeshShape& shape);

/// Reads KIND, or {albedo: SHARE, kind: KIND}. A periodic one is a `neighbour` without a mesh.
Link read_condition(const Entry& entry);

/// The conditions of the whole core, by face. Faces that its `symmetry` relates need only one.
std::vector<Link> read_boundaries(const Entry& entry, const MeshShape& shape,
                                  std::span<const Motion> symmetry);

}  // namespace cometune::model
