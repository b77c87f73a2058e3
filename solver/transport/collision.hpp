#pragma once

#include <cmath>

#include "cometune/solver/model/materials/legendre.hpp"
#include "cometune/solver/transport/neutron.hpp"
#include "cometune/solver/transport/physics.hpp"

namespace cometune::transport {

/// Draws a direction from the size of a Legendre kernel; where the kernel is negative, so is the
/// weight. Clipping those parts would change the answer.
COMETUNE_HOST_DEVICE inline void scatter_anisotropically(const double* kernel, int order,
                                                         Neutron& neutron, RandomStream& random) {
  while (true) {
    const RandomStream::Pair pair = random.pair();
    const double cosine = 2 * pair.first - 1;
    double density = 0;
    model::for_each_legendre(order, cosine,
                             [&](int degree, double value) { density += kernel[degree] * value; });
    if (pair.second < std::fabs(density)) {
      neutron.direction = sample_cone(neutron.direction, cosine, random);
      neutron.weight = density < 0 ? -neutron.weight : neutron.weight;
      return;
    }
  }
}

COMETUNE_HOST_DEVICE inline const Interaction* within_noise(const PhysicsView& physics,
                                                            const Interaction* interaction,
                                                            Neutron& neutron) {
  if (interaction->by_angles < 0) {
    return interaction;
  }
  neutron.growth *= interaction->growth;
  return neutron.growth <= model::most_growth ? interaction
                                              : physics.interactions + interaction->by_angles;
}

/// Turns the neutron into the one that leaves its collision; true if that is born of fission.
COMETUNE_HOST_DEVICE inline bool collide(const PhysicsView& physics, const Interaction& given,
                                         Neutron& neutron, RandomStream& random) {
  const Interaction& interaction = *within_noise(physics, &given, neutron);
  neutron.weight *= interaction.weight_factor;
  if (interaction.slots == 0) {
    return false;
  }
  const RandomStream::Pair pair = random.pair();
  const int choice = static_cast<int>(pair.first * interaction.slots);
  const AliasSlot& slot = physics.slots[interaction.first_slot + choice];
  const Outcome& outcome = slot.outcomes[pair.second < slot.threshold ? 0 : 1];

  neutron.group = outcome.group;
  if (outcome.kernel < 0) {
    neutron.direction = sample_isotropic(random);
    neutron.weight *= outcome.sign;
  } else if (outcome.discrete) {
    neutron.direction = sample_cone(neutron.direction, physics.kernels[outcome.kernel], random);
  } else {
    scatter_anisotropically(physics.kernels + outcome.kernel, physics.legendre_order, neutron,
                            random);
  }
  return outcome.fission;
}

/// Russian roulette: a neutron lighter than `lightest` either dies, with weight 0, or goes on with
/// twice that weight.
COMETUNE_HOST_DEVICE inline void play_roulette(Neutron& neutron, double lightest,
                                               RandomStream& random) {
  const double size = std::fabs(neutron.weight);
  if (size < lightest) {
    const double survivor = 2 * lightest;
    const bool survives = random.uniform() * survivor < size;
    neutron.weight = survives ? std::copysign(survivor, neutron.weight) : 0;
  }
}

}  // namespace cometune::transport
