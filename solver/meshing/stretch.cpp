#include "cometune/solver/meshing/stretch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cometune/base/digest.hpp"

namespace cometune::meshing {
namespace {

using model::Link;

/// Whether all these faces are reflective, or lead to a mesh that is just the same.
bool repeats(const model::Problem& problem, int first_face, int end_face) {
  return std::ranges::all_of(problem.meshes, [&](const model::Mesh& mesh) {
    return std::all_of(
        mesh.links.begin() + first_face, mesh.links.begin() + end_face, [&](const Link& link) {
          return link.albedo == 1 && (link.kind == Link::Kind::reflective ||
                                      (link.kind == Link::Kind::neighbour &&
                                       problem.meshes[link.mesh].type == mesh.type &&
                                       problem.meshes[link.mesh].turns == mesh.turns));
        });
  });
}

bool is_one_material(const model::MeshType& type) {
  return type.geometry.root.kind == model::Fill::Kind::rings && type.materials.size() == 1;
}

/// Of fission neutrons, in the fuel that stops them best.
double mean_free_path(const model::Problem& problem) {
  double best = 0;
  for (const model::MeshType& type : problem.types) {
    for (const model::Material& material : type.materials) {
      if (material.fissions()) {
        const std::span<const double> chi = material.spectrum(material.groups() - 1);
        best =
            std::max(best, std::inner_product(chi.begin(), chi.end(), material.total.begin(), 0.0));
      }
    }
  }
  return best > 0 ? 1 / best : 0;
}

/// A longer mesh could be supercritical on its own.
double factor_for(double length, double path) {
  constexpr double thin = 0.25;
  constexpr double paths = 3;
  return length < thin * path ? paths * path / length : 1;
}

}  // namespace

Stretch::Stretch(const model::Problem& problem) {
  const model::MeshShape& shape = problem.types.front().shape;
  const double path = mean_free_path(problem);
  if (std::ranges::all_of(problem.types, is_one_material) && repeats(problem, 0, shape.sides)) {
    across_ = factor_for(shape.greatest_width(), path);
  }
  if (shape.three_dimensional() &&
      std::ranges::none_of(problem.types, &model::MeshType::varies_along_z) &&
      repeats(problem, shape.bottom(), shape.faces())) {
    along_ = factor_for(shape.height, path);
  }
}

model::Problem Stretch::applied_to(model::Problem problem) const {
  if (!changes_anything()) {
    return problem;
  }
  for (model::MeshType& type : problem.types) {
    // Its slices must stay as many as they are.
    type.thickest_slice = along_ * type.shape.height / type.slicing().slices;
    type.most_parts = 1;
    type.shape.pitch *= across_;
    type.shape.pitch_y *= across_;
    type.shape.height *= along_;
    type.digest = Digest().add(type.digest).add(across_).add(along_).hex();
  }
  for (model::Mesh& mesh : problem.meshes) {
    mesh.centre = {across_ * mesh.centre.x, across_ * mesh.centre.y};
    mesh.z *= along_;
  }
  return problem;
}

results::Rates Stretch::undone(results::Rates rates, const model::MeshShape& shape) const {
  // A neutron flies as far in either problem, so it crosses faces in inverse ratio to their
  // spacing.
  for (double& flux : rates.flux) {
    flux *= across_ * across_ * along_;
  }
  for (std::vector<double>* currents : {&rates.incoming, &rates.outgoing}) {
    const std::size_t per_face = currents->size() / (rates.production.size() * shape.faces());
    for (std::size_t index = 0; index < currents->size(); ++index) {
      (*currents)[index] *= index / per_face % shape.faces() < shape.sides ? across_ : along_;
    }
  }
  return rates;
}

}  // namespace cometune::meshing
