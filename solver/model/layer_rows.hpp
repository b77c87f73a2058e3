#pragma once

#include "cometune/base/host_device.hpp"

namespace cometune::model {

/// What is counted in each layer of a mesh that joins several. Faces are in the frame of its type.
struct LayerRows {
  int groups = 0;
  int faces = 0;

  static constexpr int production = 0;
  static constexpr int absorption = 1;
  /// Track length, cm.
  COMETUNE_HOST_DEVICE static int flux(int group) { return 2 + group; }
  /// Neutrons that leave the layer, for the next one or for another mesh.
  COMETUNE_HOST_DEVICE int outflow(int face, int group) const {
    return flux(groups) + face * groups + group;
  }
  COMETUNE_HOST_DEVICE int count() const { return outflow(faces, 0); }
};

}  // namespace cometune::model
