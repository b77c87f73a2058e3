#pragma once

#include <cmath>

#include "cometune/solver/model/mesh_shape.hpp"
#include "cometune/solver/transport/draws.hpp"
#include "cometune/solver/transport/trackers/ray.hpp"

namespace cometune::transport {

struct Neutron {
  Vector position;    ///< from the centre of its mesh
  Vector direction;   ///< of length 1 to the precision of FP32
  double weight = 1;  ///< negative after a negative term of a scattering kernel
  int group = 0;
  int generation = 0;               ///< fissions between the source and this neutron
  float growth = 1;                 ///< the factor by which signed series have enlarged its weight
  float collision_probability = 1;  ///< where it last was; only a mix of flights needs it

  COMETUNE_HOST_DEVICE Ray ray() const { return {position, direction}; }
};

/// Uniform in the unit disc.
COMETUNE_HOST_DEVICE inline model::Point sample_disc(RandomStream& random) {
  while (true) {
    const RandomStream::Pair pair = random.pair();
    const model::Point point{2 * pair.first - 1, 2 * pair.second - 1};
    if (point.x * point.x + point.y * point.y < 1) {
      return point;
    }
  }
}

/// Uniform over a mesh's cross-section.
COMETUNE_HOST_DEVICE inline model::Point sample_cross_section(const model::MeshShape& shape,
                                                              RandomStream& random) {
  const double length = shape.depth();
  while (true) {
    const RandomStream::Pair pair = random.pair();
    const model::Point point{(pair.first - 0.5) * shape.pitch, (pair.second - 0.5) * length};
    if (shape.contains(point)) {
      return point;
    }
  }
}

/// A neutron entering through a face, uniformly and by the cosine law.
COMETUNE_HOST_DEVICE inline Neutron sample_entry(const model::MeshShape& shape, int face, int group,
                                                 RandomStream& random) {
  const model::Point heading = sample_disc(random);
  const double inward = std::sqrt(1 - heading.x * heading.x - heading.y * heading.y);
  if (face >= shape.sides) {
    const double outward = face == shape.top() ? 1 : -1;
    const model::Point place = sample_cross_section(shape, random);
    return {.position = {place.x, place.y, outward * shape.height / 2},
            .direction = {heading.x, heading.y, -outward * inward},
            .group = group};
  }
  const RandomStream::Pair place = random.pair();
  const model::Point normal = shape.normal(face);
  const double along = (place.first - 0.5) * shape.side_length(face);
  return {.position = {normal.x * shape.width(face) / 2 - normal.y * along,
                       normal.y * shape.width(face) / 2 + normal.x * along,
                       (place.second - 0.5) * shape.height},
          .direction = {-normal.x * inward - normal.y * heading.x,
                        -normal.y * inward + normal.x * heading.x, heading.y},
          .group = group};
}

COMETUNE_HOST_DEVICE inline Vector isotropic(const CollisionDraw& draw) {
  return {draw.sine * draw.azimuth.cosine, draw.sine * draw.azimuth.sine, draw.uniform};
}

/// The direction at that cosine to an axis. It is made about the nearer end of the z-axis, and then
/// turned by the shortest way with that end onto the axis.
COMETUNE_HOST_DEVICE inline Vector about(Vector axis, float cosine, quick::Turn azimuth) {
  const auto axis_x = static_cast<float>(axis.x);
  const auto axis_y = static_cast<float>(axis.y);
  const auto axis_z = static_cast<float>(axis.z);
  const float sine = quick::sine_of(cosine);
  const float across_x = sine * azimuth.cosine;
  const float across_y = sine * azimuth.sine;
  const float overlap = across_x * axis_x + across_y * axis_y;
  const float along = cosine - quick::divide(overlap, 1 + std::fabs(axis_z));
  const float x = across_x + along * axis_x;
  const float y = across_y + along * axis_y;
  const float z = cosine * axis_z - std::copysign(1.0F, axis_z) * overlap;
  // A step of Newton's method keeps rounding from adding up over many collisions.
  const float scale = 1.5F - 0.5F * (x * x + y * y + z * z);
  return {scale * x, scale * y, scale * z};
}

/// Uniform on the sphere.
COMETUNE_HOST_DEVICE inline Vector sample_isotropic(RandomStream& random) {
  return isotropic(CollisionDraw::from(random.bits()));
}

/// By the cosine law about the unit vector `normal`: a unit sphere that touches a surface is seen
/// from the point of contact with that density.
COMETUNE_HOST_DEVICE inline Vector sample_cosine_law(Vector normal, RandomStream& random) {
  while (true) {
    const Vector any = sample_isotropic(random);
    const Vector sum{any.x + normal.x, any.y + normal.y, any.z + normal.z};
    const double length = std::sqrt(sum.x * sum.x + sum.y * sum.y + sum.z * sum.z);
    // One that rounding had left along the surface could stay just outside it for ever.
    if (sum.x * normal.x + sum.y * normal.y + sum.z * normal.z > 1e-6) {
      return {sum.x / length, sum.y / length, sum.z / length};
    }
  }
}

}  // namespace cometune::transport
