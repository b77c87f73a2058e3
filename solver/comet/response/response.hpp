#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "cometune/solver/comet/basis/mirror_split.hpp"
#include "cometune/solver/comet/response/k_grid.hpp"
#include "cometune/solver/comet/response/reaction_rows.hpp"

namespace cometune::response {

/// Histories are run in this many independent batches, whose scatter gives the uncertainty.
inline constexpr int batch_count = 32;

inline std::uint64_t next_serial() {
  static std::atomic<std::uint64_t> count;
  return ++count;
}

/// What one distinct mesh gives back for each incoming moment, in the frame of its type.
struct Response {
  KGrid grid;
  Mirrors mirrors;
  std::int64_t histories = 0;
  /// [node][block][column][row]: outgoing moments, in the coordinates of the MirrorSplit.
  std::vector<double> currents;
  /// The same for the reactions, whose rows `split_of_reactions` splits.
  std::vector<double> reactions;
  /// [batch][node][block][column][row]: each batch's low-order currents, less the batches' mean.
  std::vector<float> batch_deviations;
  /// [batch][block][column][row]: the same for the reactions, at the reference k.
  std::vector<float> batch_reactions;
  /// By source, so that more histories can follow on from these.
  std::vector<std::int64_t> source_histories;
  /// Tells these numbers from all others that the process has held.
  std::uint64_t serial = next_serial();
};

/// One response for each of a problem's mesh types.
using Library = std::vector<Response>;

inline ReactionRows reaction_rows(const model::MeshType& type) {
  return {type.groups(), type.shape.faces(), type.slicing(), type.pin_details, type.stack.layers()};
}

}  // namespace cometune::response
