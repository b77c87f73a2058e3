#include "cometune/solver/meshing/needless_void.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

#include "cometune/solver/model/geometry/layout.hpp"

namespace cometune::meshing {
namespace {

using model::Link;
using model::Mesh;

struct Direction {
  model::Point across;
  double z = 0;

  double of(model::Point point, double height) const { return dot(across, point) + z * height; }
};

bool is_void(const model::MeshType& type) {
  const auto is_zero = [](const std::vector<double>& values) {
    return std::ranges::count(values, 0.0) == std::ssize(values);
  };
  return std::ranges::all_of(type.materials, [&](const model::Material& material) {
    return is_zero(material.total) && is_zero(material.scatter.front()) && !material.fissions();
  });
}

Direction normal_of(const model::MeshShape& shape, int face) {
  return face < shape.sides ? Direction{shape.normal(face)}
                            : Direction{.z = face == shape.top() ? 1.0 : -1.0};
}

/// The faces that are reflective, white or periodic somewhere.
std::set<int> returning_faces(const model::Problem& problem) {
  const model::MeshShape& shape = problem.types.front().shape;
  const auto is_periodic = [&](const Mesh& mesh, int face) {
    const Mesh& next = problem.meshes[mesh.links[face].mesh];
    if (face >= shape.sides) {
      return next.layer != mesh.layer + normal_of(shape, face).z;
    }
    const model::Point miss = next.centre - mesh.centre - shape.width(face) * shape.normal(face);
    return dot(miss, miss) > std::pow(shape.least_width() / 2, 2);
  };
  std::set<int> faces;
  for (const Mesh& mesh : problem.meshes) {
    for (int face = 0; face < shape.faces(); ++face) {
      const Link& link = mesh.links[face];
      if (link.passes() ? is_periodic(mesh, face) : link.kind != Link::Kind::vacuum) {
        faces.insert(face);
      }
    }
  }
  return faces;
}

/// The normals of the planes that are tried: every 15°, and up and down.
std::vector<Direction> escaping_directions(const model::Problem& problem) {
  constexpr int steps = 24;
  const model::MeshShape& shape = problem.types.front().shape;
  std::vector<Direction> directions;
  for (int step = 0; step < steps; ++step) {
    const double angle = 2 * std::numbers::pi * step / steps;
    directions.push_back({{std::cos(angle), std::sin(angle)}});
  }
  for (int face = shape.sides; face < shape.faces(); ++face) {
    directions.push_back(normal_of(shape, face));
  }
  for (const int face : returning_faces(problem)) {
    const Direction normal = normal_of(shape, face);
    std::erase_if(directions, [&](Direction direction) {
      return direction.of(normal.across, normal.z) > 1e-9;
    });
  }
  return directions;
}

}  // namespace

std::vector<bool> find_needless_void(const model::Problem& problem) {
  std::vector<bool> voids;
  std::ranges::transform(problem.types, std::back_inserter(voids), is_void);
  std::vector<bool> needless(problem.meshes.size());
  if (std::ranges::count(voids, true) == 0) {
    return needless;
  }
  for (const Direction direction : escaping_directions(problem)) {
    double to_corner = 0;
    for (const model::Curve& side : outline(problem.types.front().shape, {})) {
      to_corner = std::max(to_corner, direction.of(side.from, 0));
    }
    const auto reach_of = [&](const Mesh& mesh) {
      return to_corner + std::fabs(direction.z) * problem.types[mesh.type].shape.height / 2;
    };
    double plane = -HUGE_VAL;
    for (const Mesh& mesh : problem.meshes) {
      if (!voids[mesh.type]) {
        plane = std::max(plane, direction.of(mesh.centre, mesh.z) + reach_of(mesh));
      }
    }
    for (std::size_t index = 0; index < needless.size(); ++index) {
      const Mesh& mesh = problem.meshes[index];
      if (direction.of(mesh.centre, mesh.z) - reach_of(mesh) > plane - model::sliver) {
        needless[index] = true;
      }
    }
  }
  return needless;
}

}  // namespace cometune::meshing
