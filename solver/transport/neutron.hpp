#pragma once

#include <cmath>

#include "cometune/solver/model/mesh_shape.hpp"
#include "cometune/solver/transport/random_stream.hpp"

namespace cometune::transport {

struct Vector {
  double x = 0;
  double y = 0;
  double z = 0;
};

struct Neutron {
  Vector position;  ///< from the centre of its mesh
  Vector direction;
  double weight = 1;  ///< negative after a negative term of a scattering kernel
  int group = 0;
  int generation = 0;  ///< fissions between the source and this neutron
  float growth = 1;    ///< the factor by which signed series have enlarged its weight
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

/// Uniform on the sphere, by Marsaglia's map from the disc.
COMETUNE_HOST_DEVICE inline Vector sample_isotropic(RandomStream& random) {
  const model::Point point = sample_disc(random);
  const double square = point.x * point.x + point.y * point.y;
  const double scale = 2 * std::sqrt(1 - square);
  return {point.x * scale, point.y * scale, 1 - 2 * square};
}

/// By the cosine law about the unit vector `normal`: a unit sphere that touches a surface is seen
/// from the point of contact with that density.
COMETUNE_HOST_DEVICE inline Vector sample_cosine_law(Vector normal, RandomStream& random) {
  while (true) {
    const Vector any = sample_isotropic(random);
    const Vector sum{any.x + normal.x, any.y + normal.y, any.z + normal.z};
    const double length = std::sqrt(sum.x * sum.x + sum.y * sum.y + sum.z * sum.z);
    if (length > 1e-4) {
      return {sum.x / length, sum.y / length, sum.z / length};
    }
  }
}

/// A direction at the given cosine to `axis`, uniform in azimuth.
COMETUNE_HOST_DEVICE inline Vector sample_cone(Vector axis, double cosine, RandomStream& random) {
  while (true) {
    // What an isotropic direction has across the axis is uniform in azimuth.
    const Vector any = sample_isotropic(random);
    const double along = any.x * axis.x + any.y * axis.y + any.z * axis.z;
    const Vector across{any.x - along * axis.x, any.y - along * axis.y, any.z - along * axis.z};
    const double square = across.x * across.x + across.y * across.y + across.z * across.z;
    if (square > 0.01) {
      const double scale = std::sqrt((1 - cosine * cosine) / square);
      return {cosine * axis.x + scale * across.x, cosine * axis.y + scale * across.y,
              cosine * axis.z + scale * across.z};
    }
  }
}

}  // namespace cometune::transport
