#pragma once

#include <cmath>

#include "cometune/solver/comet/response/reaction_rows.hpp"
#include "cometune/solver/transport/neutron.hpp"
#include "cometune/solver/transport/physics.hpp"

namespace cometune::response {

/// Shares what a history does among the layers that its mesh joins. Each function calls
/// use(row, score), and does nothing in a mesh that joins none.
struct LayerScores {
  ReactionRows rows;
  const double* tops = nullptr;  ///< as in model::Stack

  /// The neutron is at the start of that flight.
  template <class Flux, class Outflow>
  COMETUNE_HOST_DEVICE void track(const transport::Neutron& neutron, double distance,
                                  Flux&& use_flux, Outflow&& use_outflow) const {
    if (rows.layers == 0) {
      return;
    }
    const bool rises = neutron.direction.z > 0;
    const int end_face = rows.faces - (rises ? 1 : 2);
    const int last = rises ? rows.layers - 1 : 0;
    double flown = 0;
    for (int layer = layer_of(neutron);; layer += rises ? 1 : -1) {
      const double to_next =
          layer == last || neutron.direction.z == 0
              ? HUGE_VAL
              : (tops[rises ? layer : layer - 1] - neutron.position.z) / neutron.direction.z;
      use_flux(rows.layer(layer) + model::LayerRows::flux(neutron.group),
               neutron.weight * ((to_next < distance ? to_next : distance) - flown));
      if (to_next >= distance) {
        return;
      }
      use_outflow(outflow(layer, end_face, neutron), neutron.weight);
      flown = to_next;
    }
  }

  template <class Production, class Absorption>
  COMETUNE_HOST_DEVICE void visit(const transport::Neutron& neutron,
                                  const transport::Interaction& material,
                                  Production&& use_production, Absorption&& use_absorption) const {
    if (rows.layers > 0) {
      const int first = rows.layer(layer_of(neutron));
      use_production(first + model::LayerRows::production,
                     neutron.weight * material.production_rate);
      use_absorption(first + model::LayerRows::absorption,
                     neutron.weight * material.absorption_rate);
    }
  }

  template <class Use>
  COMETUNE_HOST_DEVICE void leave(int face, const transport::Neutron& neutron, Use&& use) const {
    if (rows.layers > 0) {
      use(outflow(layer_of(neutron), face, neutron), neutron.weight);
    }
  }

 private:
  COMETUNE_HOST_DEVICE int layer_of(const transport::Neutron& neutron) const {
    int layer = 0;
    while (layer + 1 < rows.layers && neutron.position.z > tops[layer]) {
      ++layer;
    }
    return layer;
  }

  COMETUNE_HOST_DEVICE int outflow(int layer, int face, const transport::Neutron& neutron) const {
    return rows.layer(layer) + rows.layer_rows().outflow(face, neutron.group);
  }
};

}  // namespace cometune::response
