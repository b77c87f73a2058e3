#pragma once

#include <cstdint>
#include <vector>

#include "cometune/solver/comet/basis/moved_moments.hpp"
#include "cometune/solver/comet/response/response.hpp"
#include "cometune/solver/transport/random_stream.hpp"

namespace cometune::response {

/// The histories that enter through one face in one group.
struct Source {
  int face = 0;
  int group = 0;
  std::int64_t histories = 0;
  std::uint64_t key = 0;     ///< of their random streams
  std::int64_t earlier = 0;  ///< histories that an earlier run took from those streams

  COMETUNE_HOST_DEVICE transport::RandomStream stream(std::int64_t history) const {
    return {key, static_cast<std::uint64_t>(earlier + history)};
  }

  /// Batch b runs the histories from first_history(b) up to first_history(b + 1).
  COMETUNE_HOST_DEVICE std::int64_t first_history(int batch) const {
    return histories * batch / batch_count;
  }
};

/// A symmetry of a mesh, with or without z → −z.
struct MeshSymmetry {
  Move move;
  const std::vector<int>* pin_images = nullptr;
};

std::vector<MeshSymmetry> all_symmetries(const model::MeshType& type);

/// Shares the histories among the face groups and the faces that are not images of an earlier face.
/// Faces count by their area and their images'. Half of the histories follow `spectrum`, the
/// likely current by group, if there is one; the rest are spread evenly.
std::vector<Source> plan_sources(const model::MeshType& type, const model::FaceGroups& face_groups,
                                 const std::vector<double>& spectrum, std::int64_t histories,
                                 std::uint64_t seed);

/// Leaves of each source what follows on from the histories that were run before.
void skip_earlier(std::vector<Source>& sources, const std::vector<std::int64_t>& earlier);

}  // namespace cometune::response
