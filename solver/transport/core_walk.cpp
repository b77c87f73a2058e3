#include "cometune/solver/transport/core_walk.hpp"

#include <algorithm>

#include "cometune/solver/transport/collision.hpp"
#include "cometune/solver/transport/stray_neutron.hpp"

namespace cometune::transport {
namespace {

constexpr double lightest_weight = 0.2;

/// Negative weights would swamp a power iteration within a few generations.
model::Material without_negative_scattering(model::Material material) {
  const int groups = material.groups();
  material.scatter.resize(std::min<std::size_t>(material.scatter.size(), 2));
  for (int from = 0; from < groups; ++from) {
    // Undoing part of a transport correction leaves absorption as it is.
    material.total[from] -= std::min(material.scatter[0][from * groups + from], 0.0);
  }
  for (int transfer = 0; transfer < groups * groups; ++transfer) {
    const double isotropic = std::max(material.scatter[0][transfer], 0.0);
    material.scatter[0][transfer] = isotropic;
    if (material.scatter.size() > 1) {
      double& linear = material.scatter[1][transfer];
      linear = std::clamp(linear, -isotropic / 3, isotropic / 3);
    }
  }
  return material;
}

/// Keeps one of a history's tentative collisions, chosen in proportion to what it produces, and
/// gives it the production of them all.
struct SiteReservoir {
  RandomStream& random;
  int mesh = 0;
  FissionSite site;

  static void track(const Neutron& /*neutron*/, double /*distance*/) {}

  void visit(const Neutron& neutron, int /*pin*/, const Interaction& interaction) {
    const double produced = neutron.weight * interaction.production_rate;
    if (produced > 0) {
      site.weight += produced;
      if (random.uniform() * site.weight < produced) {
        site.mesh = mesh;
        site.position = neutron.position;
      }
    }
  }
};

void turn(const model::MeshShape& shape, int turns, Neutron& neutron) {
  const model::Motion motion{.turns = (turns + shape.sides) % shape.sides};
  for (Vector* vector : {&neutron.position, &neutron.direction}) {
    const model::Point image = motion(shape, {vector->x, vector->y});
    vector->x = image.x;
    vector->y = image.y;
  }
}

Vector outward_normal(const model::MeshShape& shape, int face) {
  if (face >= shape.sides) {
    return {0, 0, face == shape.top() ? 1.0 : -1.0};
  }
  const model::Point normal = shape.normal(face);
  return {normal.x, normal.y, 0};
}

}  // namespace

CoreWalk::CoreWalk(std::span<const model::MeshType> types, std::span<const model::Mesh> meshes)
    : types_(types), meshes_(meshes) {
  physics_.reserve(types.size());
  for (const model::MeshType& type : types) {
    std::vector<model::Material> materials(type.materials.size());
    std::ranges::transform(type.materials, materials.begin(), without_negative_scattering);
    const Physics& physics = physics_.emplace_back(materials, 0);
    views_.push_back({type.shape, type.geometry.view(), physics.view()});
  }
}

void CoreWalk::follow(const FissionSite& birth, RandomStream& random, Offspring& offspring) const {
  Neutron neutron{.position = birth.position, .direction = sample_isotropic(random)};
  neutron.group = sample_birth_group(birth, random);
  SiteReservoir reservoir{.random = random, .mesh = birth.mesh};

  for (long step = 0; neutron.weight != 0; ++step) {
    const int type = meshes_[reservoir.mesh].type;
    if (step == most_collisions) {
      report_endless_history(types_[type].name);
    }
    const FlightEnd end = fly(views_[type], neutron, random, reservoir);
    if (end.collision != nullptr) {
      collide(views_[type].physics, *end.collision, neutron, random);
      play_roulette(neutron, lightest_weight, random);
    } else if (end.face < 0) {
      report_undefined_region(types_[type].name, neutron.position);
    } else {
      reservoir.mesh = cross(reservoir.mesh, end.face, neutron);
      if (reservoir.mesh < 0) {
        offspring.leakage[neutron.group] += neutron.weight;
        break;
      }
    }
  }
  if (reservoir.site.weight > 0) {
    offspring.sites.push_back(reservoir.site);
  }
}

int CoreWalk::sample_birth_group(const FissionSite& birth, RandomStream& random) const {
  const int type = meshes_[birth.mesh].type;
  const int material = views_[type].geometry.locate({birth.position.x, birth.position.y}).material;
  const std::vector<double>& chi = types_[type].materials[material].chi;
  double remaining = random.uniform();
  int group = 0;
  while (group + 1 < chi.size() && remaining >= chi[group]) {
    remaining -= chi[group];
    ++group;
  }
  return group;
}

int CoreWalk::cross(int mesh, int face, Neutron& neutron) const {
  const model::Mesh& here = meshes_[mesh];
  const model::MeshShape& shape = types_[here.type].shape;
  const model::Link& link = here.links[model::Motion{here.turns}.face(shape, face)];
  const Vector normal = outward_normal(shape, face);

  if (link.kind == model::Link::Kind::vacuum) {
    return -1;
  }
  if (link.kind == model::Link::Kind::reflective) {
    Vector& direction = neutron.direction;
    const double along = direction.x * normal.x + direction.y * normal.y + direction.z * normal.z;
    direction.x -= 2 * along * normal.x;
    direction.y -= 2 * along * normal.y;
    direction.z -= 2 * along * normal.z;
    return mesh;
  }

  const model::Mesh& there = meshes_[link.mesh];
  neutron.position.x -= shape.pitch * normal.x;
  neutron.position.y -= shape.pitch * normal.y;
  if (normal.z != 0) {
    neutron.position.z = -normal.z * types_[there.type].shape.height / 2;
  }
  turn(shape, here.turns - there.turns, neutron);
  return link.mesh;
}

}  // namespace cometune::transport
