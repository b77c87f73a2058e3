#pragma once

#include <cmath>

#include "cometune/solver/model/geometry.hpp"
#include "cometune/solver/transport/neutron.hpp"
#include "cometune/solver/transport/physics.hpp"

namespace cometune::transport {

/// All that a neutron meets inside one mesh.
struct MeshView {
  model::MeshShape shape;
  model::GeometryView geometry;
  PhysicsView physics;
};

/// How a hop ended: in a collision, on a face or a wall, or with none of these where the geometry
/// is undefined.
struct FlightEnd {
  const Interaction* collision = nullptr;
  int face = -1;
  bool goes_on = false;  ///< its collision was not real
  bool at_wall = false;
};

struct Crossing {
  double distance = 0;
  int face = 0;
};

/// The face that the neutron is heading for. One a rounding error outside leaves at once, so none
/// is lost at a corner.
COMETUNE_HOST_DEVICE inline Crossing next_crossing(const model::MeshShape& shape,
                                                   const Neutron& neutron) {
  Crossing nearest{HUGE_VAL, 0};
  const auto consider = [&](double offset, double speed, double half_width, int front, int back) {
    const double distance = (half_width - (speed > 0 ? offset : -offset)) / std::fabs(speed);
    if (speed != 0 && distance < nearest.distance) {
      nearest = {distance, speed > 0 ? front : back};
    }
  };
  const Vector& position = neutron.position;
  const Vector& direction = neutron.direction;
  for (int face = 0; face < shape.sides / 2; ++face) {
    const model::Point normal = shape.normal(face);
    consider(normal.x * position.x + normal.y * position.y,
             normal.x * direction.x + normal.y * direction.y, shape.width(face) / 2, face,
             face + shape.sides / 2);
  }
  if (shape.three_dimensional()) {
    consider(position.z, direction.z, shape.height / 2, shape.top(), shape.bottom());
  }
  nearest.distance = nearest.distance > 0 ? nearest.distance : 0;
  return nearest;
}

COMETUNE_HOST_DEVICE inline Vector ahead(const Neutron& neutron, double distance) {
  return {neutron.position.x + distance * neutron.direction.x,
          neutron.position.y + distance * neutron.direction.y,
          neutron.position.z + distance * neutron.direction.z};
}

COMETUNE_HOST_DEVICE inline bool is_inside(const model::MeshShape& shape, Vector position) {
  const bool within_sides = shape.sides == 4 ? std::fabs(position.x) <= shape.width(0) / 2 &&
                                                   std::fabs(position.y) <= shape.width(1) / 2
                                             : shape.contains({position.x, position.y});
  return within_sides && (!shape.three_dimensional() || std::fabs(position.z) <= shape.height / 2);
}

/// Delta tracking to the next tentative collision or to the mesh's surface. The scorer is told of
///   track(neutron, distance)             every stretch flown, and
///   visit(neutron, pin, interaction)     every tentative collision, real or not.
/// `to_wall` is the distance to a wall that the neutron meets before it leaves the mesh.
template <class Scorer>
COMETUNE_HOST_DEVICE FlightEnd hop(const MeshView& mesh, Neutron& neutron, RandomStream& random,
                                   Scorer& scorer, double to_wall = HUGE_VAL) {
  const double mean_path = mesh.physics.tentative_paths[neutron.group];
  const RandomStream::Pair pair = random.pair();
  // Float's logarithm is the quicker; where it rounds to zero, a void must still be crossed.
  const double distance = mean_path * (0x1p-40 - std::log(static_cast<float>(pair.first)));
  if (distance > to_wall) {
    scorer.track(neutron, to_wall);
    neutron.position = ahead(neutron, to_wall);
    return {.at_wall = true};
  }
  const Vector target = ahead(neutron, distance);
  if (!is_inside(mesh.shape, target)) {
    const Crossing crossing = next_crossing(mesh.shape, neutron);
    scorer.track(neutron, crossing.distance);
    neutron.position = ahead(neutron, crossing.distance);
    return {.face = crossing.face};
  }
  scorer.track(neutron, distance);
  neutron.position = target;

  const model::Location location = mesh.geometry.locate({target.x, target.y}, target.z);
  if (location.material < 0) {
    return {};
  }
  const Interaction& interaction =
      mesh.physics.interactions[location.material * mesh.physics.groups + neutron.group];
  scorer.visit(neutron, location.pin, interaction);
  if (pair.second < interaction.collision_probability) {
    return {.collision = &interaction};
  }
  return {.goes_on = true};
}

}  // namespace cometune::transport
