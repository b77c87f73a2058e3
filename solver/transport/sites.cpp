#include "cometune/solver/transport/sites.hpp"

#include <algorithm>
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

}  // namespace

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
  for (const auto& [place, site] : curve) {
    settle(sites[site]);
  }
  for (auto last = curve.rbegin(); last != curve.rend() && debt > 0; ++last) {
    settle(sites[last->second]);
  }
}

}  // namespace cometune::transport
