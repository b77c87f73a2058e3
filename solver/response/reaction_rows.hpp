#pragma once

#include "cometune/kernels/host_device.hpp"

namespace cometune::response {

/// The rows of a mesh's reaction response: what happens inside it, per incoming moment.
struct ReactionRows {
  int groups = 0;
  int faces = 0;
  int pins = 0;
  bool pin_details = false;

  /// Neutrons born of fission, divided by k. Tabulated so, the balance holds between nodes too.
  static constexpr int production = 0;
  /// Neutrons taken up by collisions, less any that scattering adds.
  static constexpr int absorption = 1;

  /// Track length, cm: the flux integrated over the mesh.
  COMETUNE_HOST_DEVICE static int flux(int group) { return 2 + group; }
  /// Neutrons that leave through a face.
  COMETUNE_HOST_DEVICE int outflow(int face) const { return 2 + groups + face; }
  /// Fissions in a fuel pin.
  COMETUNE_HOST_DEVICE int pin(int index) const { return 2 + groups + faces + index; }
  /// Only with `pin_details`. Production is not divided by k here.
  COMETUNE_HOST_DEVICE int pin_absorption(int index) const { return pin(pins + index); }
  COMETUNE_HOST_DEVICE int pin_production(int index) const { return pin(2 * pins + index); }
  COMETUNE_HOST_DEVICE int pin_flux(int index, int group) const {
    return pin((3 + group) * pins + index);
  }

  COMETUNE_HOST_DEVICE int count() const { return pin_details ? pin_flux(0, groups) : pin(pins); }
};

}  // namespace cometune::response
