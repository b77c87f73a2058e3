#pragma once

#include <optional>

#include "cometune/kernels/workload.hpp"
#include "cometune/solver/comet/decomposition/subdomain.hpp"

// Cuts a rank's share out of the workloads of front_end.hpp.

namespace cometune::comet {

/// Leaves only the subdomain's products and their matrices. The vectors are still the whole core's.
kernels::Workload own_products(kernels::Workload whole, const Subdomain& domain);

/// What a rank runs of a workload, on its own vectors. The two share one buffer of matrices, and
/// either is absent if it has no meshes.
struct Pieces {
  /// From the border's currents to those of the reach, followed by the outgoing messages.
  std::optional<kernels::Workload> border;
  /// From the other meshes' currents to the whole subdomain's. A workload that passes nothing
  /// between meshes has only this piece.
  std::optional<kernels::Workload> interior;
  /// Without overlap the interior is the whole subdomain. It leaves each outgoing face in the slot
  /// of the incoming one that has the same place in the messages.
  bool swaps_in_place = false;
};

/// `crosses_faces` tells a sweep from work whose output stays in each mesh.
Pieces pieces_of(kernels::Workload whole, const Subdomain& domain, bool crosses_faces);

}  // namespace cometune::comet
