#pragma once

#include <cuda_runtime_api.h>

#include <cstdint>

#include "cometune/solver/comet/response/history.hpp"
#include "cometune/solver/comet/response/source.hpp"
#include "cometune/solver/comet/response/tally_layout.hpp"

// On the GPU, histories do not add to the sums: hundreds of atomic additions for every score would
// take far longer than the transport. They leave records, a chunk of histories at a time, and the
// records are sorted by where they go and added in bulk:
//
//   histories → exits and records → records by key → rows and outer products of the sums
//
// Where a history entered is not kept: drawing it again costs less than fetching it.

namespace cometune::response::cuda {

struct Exit {
  FacePoint point;
  int face = 0;
  int history = 0;  ///< within its slice
};

/// A score times the functions at an entry, or an exit's weight times its outer product.
struct alignas(16) Record {
  int key = -1;
  int item = 0;  ///< of a score, the history within its slice; otherwise the exit
  double value = 0;
};

/// Numbers the places that records go to. First come the reaction rows with the source row, then
/// the outgoing faces and groups; both as [batch][term][row].
struct Keys {
  TallyLayout layout;

  COMETUNE_HOST_DEVICE int score_rows() const { return layout.reactions.count() + 1; }
  COMETUNE_HOST_DEVICE int face_groups() const { return layout.mesh_size / layout.functions; }
  COMETUNE_HOST_DEVICE int first_exit() const { return of_score(batch_count, 0, 0); }
  COMETUNE_HOST_DEVICE int count() const { return of_exit(batch_count, 0, 0); }

  COMETUNE_HOST_DEVICE int of_score(int batch, int term, int row) const {
    return (batch * layout.terms() + term) * score_rows() + row;
  }
  COMETUNE_HOST_DEVICE int of_exit(int batch, int term, int face_group) const {
    return first_exit() + (batch * layout.terms() + term) * face_groups() + face_group;
  }

  COMETUNE_HOST_DEVICE int batch(int key) const { return batch_term(key) / layout.terms(); }

  /// Where a key's row, or the first of its rows, starts in sums laid out as `sums` says.
  COMETUNE_HOST_DEVICE std::int64_t offset(int key, const TallyLayout& sums) const {
    const int row = key < first_exit() ? sums.reaction_row(key % score_rows())
                                       : (key - first_exit()) % face_groups() * sums.functions;
    return sums.offset(batch_term(key) % layout.terms(), row);
  }

 private:
  COMETUNE_HOST_DEVICE int batch_term(int key) const {
    return key < first_exit() ? key / score_rows() : (key - first_exit()) / face_groups();
  }
};

/// The histories that a chunk takes from one batch.
struct Slice {
  std::int64_t first = 0;
  int histories = 0;
};

/// What the blocks of one chunk report.
struct ChunkState {
  unsigned most_exits = 0;  ///< that one block made, whether or not it had room for them
  unsigned most_records = 0;
  int astray = 0;  ///< the HistoryState of the first history that went astray, or 0
  transport::Vector stray_position;
};

/// Some histories of one source, and the device memory they are recorded in. Each block runs a
/// share of one slice and fills a region of its own, so no thread waits for a global counter.
struct Chunk {
  transport::MeshView mesh;
  BasisView basis;
  Keys keys;
  TallyLayout batch_layout;
  const double* ratios = nullptr;
  const double* layer_tops = nullptr;

  Source source;
  Slice slices[batch_count];
  int blocks = 0;  ///< a multiple of batch_count; neighbours serve different batches

  unsigned exit_room = 0;  ///< in one block's region
  unsigned record_room = 0;
  ChunkState* state = nullptr;
  Exit* exits = nullptr;
  Record* records = nullptr;
  unsigned* record_counts = nullptr;  ///< by block
  Record* sorted = nullptr;
  unsigned* counters = nullptr;  ///< by key: how many records it has, later where the next one goes

  double* sums = nullptr;
  double* batch_sums = nullptr;  ///< [batch][batch layout]

  COMETUNE_HOST_DEVICE transport::RandomStream stream(int batch, int history) const {
    return source.stream(slices[batch].first + history);
  }
};

/// The blocks for a chunk whose slices have up to that many histories, on `units` multiprocessors.
int history_blocks(int histories, int units);

/// Fills the state, exits, records and counts.
void record_histories(const Chunk& chunk, cudaStream_t stream);

/// Adds the records to the sums, once the counters hold each key's start. Of the `used` records,
/// the first `scores` are not exits.
void tally_records(const Chunk& chunk, const ChunkState& state, unsigned scores, unsigned used,
                   cudaStream_t stream);

}  // namespace cometune::response::cuda
