#include "cometune/solver/transport/sites.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace cometune::transport {
namespace {

/// The mesh, then the bits of x, y and z by turns (Morton's order).
std::uint64_t place_on_curve(const model::MeshShape& shape, const FissionSite& site) {
  constexpr int bits = 13;
  const auto cell = [](double offset, double width) {
    return static_cast<unsigned>(std::clamp(offset / width + 0.5, 0.0, 1.0) * ((1 << bits) - 1));
  };
  const unsigned x = cell(site.position.x, shape.pitch);
  const unsigned y = cell(site.position.y, shape.depth());
  const unsigned z = shape.three_dimensional() ? cell(site.position.z, shape.height) : 0;
  std::uint64_t place = site.mesh;
  for (int bit = bits - 1; bit >= 0; --bit) {
    place = place << 3 | (z >> bit & 1) << 2 | (y >> bit & 1) << 1 | (x >> bit & 1);
  }
  return place;
}

Vector place_of(const CoreTables& core, const auto& site) {
  return place_in_core(core.given_mesh(site.mesh), core.type_of(site.mesh).shape, site.position);
}

double squared_distance(Vector one, Vector other) {
  return std::pow(one.x - other.x, 2) + std::pow(one.y - other.y, 2) + std::pow(one.z - other.z, 2);
}

}  // namespace

Vector place_in_core(const model::Mesh& mesh, const model::MeshShape& shape, Vector position) {
  const model::Point turned = model::Motion{mesh.turns}(shape, {position.x, position.y});
  return {mesh.centre.x + turned.x, mesh.centre.y + turned.y,
          shape.three_dimensional() ? mesh.z + position.z : 0};
}

std::vector<FissionSite> first_sites(const CoreTables& core, int count, RandomStream random) {
  constexpr long most_tries = 10'000'000;
  std::vector<FissionSite> sites;
  for (long tries = 0; tries < most_tries && sites.size() < count; ++tries) {
    const RandomStream::Pair pair = random.pair();
    const int mesh = static_cast<int>(pair.first * static_cast<double>(core.meshes().size()));
    const model::MeshType& type = core.type_of(mesh);
    const model::Point point = sample_cross_section(type.shape, random);
    const double z = (pair.second - 0.5) * type.shape.height;
    const int material = type.geometry.view().locate(point, z).material;
    if (material >= 0 && type.materials[material].fissions()) {
      sites.push_back({{point.x, point.y, z}, mesh, 0, to_quanta(1)});
    }
  }
  std::ranges::sort(sites, {}, &FissionSite::mesh);
  sites.resize(count);
  return sites;
}

void cancel_negative_sites(const CoreTables& core, std::span<FissionSite> sites, bool backwards) {
  std::vector<std::pair<std::uint64_t, int>> curve(sites.size());
  for (int site = 0; site < sites.size(); ++site) {
    const std::uint64_t place = place_on_curve(core.type_of(sites[site].mesh).shape, sites[site]);
    curve[site] = {backwards ? ~place : place, site};
  }
  std::ranges::sort(curve);

  std::int64_t debt = 0;
  const auto settle = [&](FissionSite& site) {
    const std::int64_t net = site.weight - debt;
    site.weight = std::max<std::int64_t>(net, 0);
    debt = site.weight - net;
  };
  const auto settle_back = [&](std::size_t first, std::size_t end) {
    for (; end > first && debt > 0; --end) {
      settle(sites[curve[end - 1].second]);
    }
  };
  // The next mesh along the curve may be far away, so each pays its own debt if it can.
  for (std::size_t first = 0, next = 1; next <= curve.size(); ++next) {
    FissionSite& site = sites[curve[next - 1].second];
    settle(site);
    if (next == curve.size() || sites[curve[next].second].mesh != site.mesh) {
      settle_back(std::exchange(first, next), next);
    }
  }
  settle_back(0, curve.size());
}

double squared_width(const CoreTables& core, std::span<const FissionSite> sites) {
  double total = 0;
  double squares = 0;
  Vector sum;
  for (const FissionSite& site : sites) {
    const auto weight = static_cast<double>(site.weight);
    const Vector place = place_of(core, site);
    total += weight;
    squares += weight * squared_distance(place, {});
    sum = {sum.x + weight * place.x, sum.y + weight * place.y, sum.z + weight * place.z};
  }
  return total > 0 ? squares - squared_distance(sum, {}) / total : 0;
}

double squared_migration(const CoreTables& core, std::span<const Birth> births,
                         std::span<const FissionSite> sites) {
  double sum = 0;
  for (std::size_t history = 0; history < sites.size(); ++history) {
    sum += static_cast<double>(sites[history].weight) *
           squared_distance(place_of(core, births[history]), place_of(core, sites[history]));
  }
  return sum;
}

}  // namespace cometune::transport
