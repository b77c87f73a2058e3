#pragma once

#include <cstdint>

#include "cometune/solver/response/history.hpp"
#include "cometune/solver/response/source.hpp"
#include "cometune/solver/response/tally_layout.hpp"

// On the GPU, histories do not add to the sums: hundreds of atomic additions for every score would
// take far longer than the transport. They leave records, a chunk of histories at a time, and the
// records are sorted by where they go and added in bulk:
//
//   histories → crossings and records → records by key → rows and outer products of the sums

namespace cometune::response::cuda {

/// An entry into the mesh or an exit from it. A chunk's entries come first, in order.
struct Crossing {
  FacePoint point;
  int face = 0;
  int entry = 0;  ///< the crossing with which its history began
};

/// A score times the functions at an entry, or an exit's weight times its outer product.
struct alignas(16) Record {
  int key = -1;  ///< negative in a slot that was never used
  int crossing = 0;
  double value = 0;
};

/// Numbers the places that records go to: first each term's reaction rows with the source row, then
/// each term's outgoing faces and groups.
struct Keys {
  TallyLayout layout;

  COMETUNE_HOST_DEVICE int score_rows() const { return layout.reactions.count() + 1; }
  COMETUNE_HOST_DEVICE int face_groups() const {
    return layout.reactions.faces * layout.reactions.groups;
  }
  COMETUNE_HOST_DEVICE int first_exit() const { return layout.terms() * score_rows(); }
  COMETUNE_HOST_DEVICE int count() const { return first_exit() + layout.terms() * face_groups(); }

  COMETUNE_HOST_DEVICE int of_score(int term, int row) const { return term * score_rows() + row; }
  COMETUNE_HOST_DEVICE int of_exit(int term, int face_group) const {
    return first_exit() + term * face_groups() + face_group;
  }

  /// Where a key's row, or the first of its rows, starts in sums laid out as `sums` says.
  COMETUNE_HOST_DEVICE std::int64_t offset(int key, const TallyLayout& sums) const {
    if (key < first_exit()) {
      return sums.offset(key / score_rows(), sums.reaction_row(key % score_rows()));
    }
    const int exit = key - first_exit();
    return sums.offset(exit / face_groups(), exit % face_groups() * sums.functions);
  }
};

/// Counters of different keys lie a cache line apart, where atomics do not queue behind each other.
inline constexpr int counter_stride = 32;

/// What the threads of one chunk agree on.
struct ChunkState {
  unsigned started = 0;  ///< histories
  unsigned exits = 0;
  unsigned records = 0;
  int overflowed = 0;
  int astray = 0;  ///< the HistoryState of the first history that went astray, or 0
  transport::Vector stray_position;
};

/// Some histories of one source, and the device memory they are recorded in.
struct Chunk {
  transport::MeshView mesh;
  BasisView basis;
  Keys keys;
  TallyLayout batch_layout;
  const double* ratios = nullptr;

  Source source;
  std::int64_t first_history = 0;
  unsigned histories = 0;

  unsigned crossing_room = 0;
  unsigned record_room = 0;
  ChunkState* state = nullptr;
  Crossing* crossings = nullptr;
  double* factors = nullptr;  ///< [crossing][factor of the basis]
  Record* records = nullptr;
  Record* sorted = nullptr;
  unsigned* counters = nullptr;  ///< by key: how many records it has, later where the next one goes

  double* sums = nullptr;
  double* batch_sums = nullptr;  ///< [batch][batch layout]
};

/// Runs the histories on `units` multiprocessors, filling the state, crossings, records and counts.
void record_histories(const Chunk& chunk, int units);

/// Adds the records to the sums, once the counters hold each key's start. Of the `used` records,
/// the first `scores` are not exits.
void tally_records(const Chunk& chunk, const ChunkState& state, unsigned scores, unsigned used);

}  // namespace cometune::response::cuda
