#pragma once

#include "cometune/base/host_device.hpp"
#include "cometune/solver/model/layer_rows.hpp"
#include "cometune/solver/model/slicing.hpp"

namespace cometune::response {

/// The rows of a mesh's reaction response: what happens inside it, per incoming moment.
struct ReactionRows {
  int groups = 0;
  int faces = 0;
  model::Slicing slicing;
  bool pin_details = false;
  int layers = 0;  ///< that the mesh joins

  /// Neutrons born of fission, divided by k. Tabulated so, the balance holds between nodes too.
  static constexpr int production = 0;
  /// Neutrons taken up by collisions, less any that scattering adds.
  static constexpr int absorption = 1;

  /// Track length, cm: the flux integrated over the mesh.
  COMETUNE_HOST_DEVICE static int flux(int group) { return 2 + group; }
  /// Neutrons that leave through a face.
  COMETUNE_HOST_DEVICE int outflow(int face) const { return 2 + groups + face; }
  /// Fissions in a slice of a fuel pin, in the order of model::Slicing.
  COMETUNE_HOST_DEVICE int fissions(int index) const { return 2 + groups + faces + index; }
  /// Only with `pin_details`, over a pin's whole height. Production is not divided by k here.
  COMETUNE_HOST_DEVICE int pin_absorption(int pin) const { return fissions(slicing.count() + pin); }
  COMETUNE_HOST_DEVICE int pin_production(int pin) const {
    return pin_absorption(slicing.pins + pin);
  }
  COMETUNE_HOST_DEVICE int pin_flux(int pin, int group) const {
    return pin_absorption((2 + group) * slicing.pins + pin);
  }

  COMETUNE_HOST_DEVICE model::LayerRows layer_rows() const { return {groups, faces}; }
  /// The first of that layer's rows.
  COMETUNE_HOST_DEVICE int layer(int index) const {
    const int first = pin_details ? pin_flux(0, groups) : fissions(slicing.count());
    return first + index * layer_rows().count();
  }

  COMETUNE_HOST_DEVICE int count() const { return layer(layers); }
};

}  // namespace cometune::response
