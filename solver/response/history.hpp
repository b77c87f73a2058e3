#pragma once

#include <cmath>

#include "cometune/solver/response/basis_view.hpp"
#include "cometune/solver/transport/collision.hpp"
#include "cometune/solver/transport/flight.hpp"
#include "cometune/solver/transport/stray_neutron.hpp"

namespace cometune::response {

/// A neutron entering through a face, uniformly and by the cosine law.
COMETUNE_HOST_DEVICE inline transport::Neutron sample_entry(const model::MeshShape& shape, int face,
                                                            int group,
                                                            transport::RandomStream& random) {
  const model::Point heading = transport::sample_disc(random);
  const double inward = std::sqrt(1 - heading.x * heading.x - heading.y * heading.y);
  if (face >= shape.sides) {
    const double outward = face == shape.top() ? 1 : -1;
    const model::Point place = transport::sample_cross_section(shape, random);
    return {.position = {place.x, place.y, outward * shape.height / 2},
            .direction = {heading.x, heading.y, -outward * inward},
            .group = group};
  }
  const transport::RandomStream::Pair place = random.pair();
  const model::Point normal = shape.normal(face);
  const double along = (place.first - 0.5) * shape.side_length();
  return {.position = {normal.x * shape.pitch / 2 - normal.y * along,
                       normal.y * shape.pitch / 2 + normal.x * along,
                       (place.second - 0.5) * shape.height},
          .direction = {-normal.x * inward - normal.y * heading.x,
                        -normal.y * inward + normal.x * heading.x, heading.y},
          .group = group};
}

/// Weights are kept between these by roulette and splitting.
inline constexpr double lightest_weight = 0.25;
inline constexpr double heaviest_weight = 2.5;

enum class HistoryEnd { finished, undefined_region, endless };

/// Follows an entering neutron and its offspring until all have left the mesh or died. Besides what
/// `transport::fly` tells it, the scorer hears of
///
///   absorb(weight)            weight lost,
///   produce(weight)           weight born of fission, at the reference k,
///   leave(face, neutron)      an exit, and
///   end_generation(number)    that the scores since the last such call belong to that generation.
///
/// These are the weights really carried, not their expectations, so every history balances exactly.
/// On return, `neutron` is where the history ended.
template <class Scorer>
COMETUNE_HOST_DEVICE HistoryEnd follow_history(const transport::MeshView& mesh,
                                               transport::Neutron& neutron,
                                               transport::RandomStream& random, Scorer& scorer) {
  constexpr int most_waiting = 12;
  union Waiting {
    COMETUNE_HOST_DEVICE Waiting() {}  // Left unset: most histories never split.
    transport::Neutron neutron;
  } waiting[most_waiting];
  int waiting_count = 0;

  for (long step = 0; step < transport::most_collisions; ++step) {
    const transport::FlightEnd end = transport::fly(mesh, neutron, random, scorer);
    if (end.collision != nullptr) {
      const double entering = neutron.weight;
      const bool fission = transport::collide(mesh.physics, *end.collision, neutron, random);
      transport::play_roulette(neutron, lightest_weight, random);
      scorer.absorb(fission ? entering : entering - neutron.weight);
      if (fission) {
        scorer.produce(neutron.weight);
        scorer.end_generation(neutron.generation);
        ++neutron.generation;
      }
    } else if (end.face >= 0) {
      scorer.leave(end.face, neutron);
      neutron.weight = 0;
    } else {
      return HistoryEnd::undefined_region;
    }

    if (neutron.weight == 0) {
      scorer.end_generation(neutron.generation);
      if (waiting_count == 0) {
        return HistoryEnd::finished;
      }
      neutron = waiting[--waiting_count].neutron;
    }
    while (std::fabs(neutron.weight) > heaviest_weight && waiting_count < most_waiting) {
      neutron.weight /= 2;
      waiting[waiting_count++].neutron = neutron;
    }
  }
  return HistoryEnd::endless;
}

}  // namespace cometune::response
