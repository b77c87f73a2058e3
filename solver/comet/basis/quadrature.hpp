#pragma once

#include <vector>

#include "cometune/solver/model/mesh_shape.hpp"

namespace cometune::response {

struct WeightedPoint {
  model::Point point;
  double weight = 0;
};

/// Averages polynomials exactly, up to some total degree.
using Quadrature = std::vector<WeightedPoint>;

/// Over the bottom or top face, in the coordinates of FacePoint::place.
Quadrature end_face_quadrature(int sides, int degree);

Quadrature disc_quadrature(int degree);

}  // namespace cometune::response
