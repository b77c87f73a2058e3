#pragma once

#include <vector>

#include "cometune/base/context.hpp"
#include "cometune/ranks/communicator.hpp"
#include "cometune/solver/model/problem.hpp"

namespace cometune::target {

/// The `count` face groups under which one spectrum best stands for all of `currents`, which goes
/// as [kind of face][group]. With J the currents and s the shares, it minimises
///
///     χ² = Σ over kinds f and groups g of (J(f, g) − s(g) J(f, G))² / (s(g) J(f, G)),
///
/// where J(f, G) is the sum over the face group of g. By Cauchy and Schwarz, χ times the
/// spread of the importance within a face group bounds the error in k.
model::FaceGroups best_face_groups(const std::vector<std::vector<double>>& currents, int count);

/// Those with which the cache has seen most of the problem's meshes, so that a reshuffle finds its
/// responses. If it has seen none, they come from a pilot run. All ranks call this together.
model::FaceGroups choose_face_groups(const model::Problem& problem, int count,
                                     const Context& context, ranks::Communicator& comm);

}  // namespace cometune::target
