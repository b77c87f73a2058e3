#include "cometune/solver/comet/basis/quadrature.hpp"

#include <cmath>
#include <numbers>

#include "cometune/solver/comet/basis/basis_view.hpp"

namespace cometune::response {
namespace {

struct Node {
  double position = 0;
  double weight = 0;
};

/// Gauss–Legendre on [0, 1], exact to the given degree.
std::vector<Node> gauss_nodes(int degree) {
  const int count = degree / 2 + 1;
  std::vector<Node> nodes;
  for (int index = 0; index < count; ++index) {
    double root = std::cos(std::numbers::pi * (index + 0.75) / (count + 0.5));
    double slope = 0;
    for (int newton_step = 0; newton_step < 8; ++newton_step) {
      double below = 0;
      double value = 0;
      model::for_each_legendre(count, root, [&](int /*degree*/, double next) {
        below = value;
        value = next;
      });
      slope = count * (root * value - below) / (root * root - 1);
      root -= value / slope;
    }
    nodes.push_back({(1 + root) / 2, 1 / ((1 - root * root) * slope * slope)});
  }
  return nodes;
}

}  // namespace

Quadrature end_face_quadrature(int sides, int degree) {
  const model::MeshShape shape{.sides = sides, .pitch = 2, .height = 2};
  const model::Point half = half_extents(shape, shape.top());
  const std::vector<Node> nodes = gauss_nodes(degree + 1);
  Quadrature quadrature;
  // One triangle from the centre to each side.
  for (int face = 0; face < sides; ++face) {
    const model::Point normal = shape.normal(face);
    for (const Node& outward : nodes) {
      for (const Node& sideways : nodes) {
        const double along = (sideways.position - 0.5) * shape.side_length();
        const model::Point point{outward.position * (normal.x - along * normal.y) / half.x,
                                 outward.position * (normal.y + along * normal.x) / half.y};
        const double weight = 2 * outward.position * outward.weight * sideways.weight / sides;
        quadrature.push_back({point, weight});
      }
    }
  }
  return quadrature;
}

Quadrature disc_quadrature(int degree) {
  const int spokes = degree + 1;
  Quadrature quadrature;
  for (const Node& radius : gauss_nodes(degree + 1)) {
    for (int spoke = 0; spoke < spokes; ++spoke) {
      const double angle = 2 * std::numbers::pi * spoke / spokes;
      quadrature.push_back({{radius.position * std::cos(angle), radius.position * std::sin(angle)},
                            2 * radius.position * radius.weight / spokes});
    }
  }
  return quadrature;
}

}  // namespace cometune::response
