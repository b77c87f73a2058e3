#include "cometune/solver/transport/pilot.hpp"

#include <fmt/core.h>

#include "cometune/kernels/error.hpp"
#include "cometune/solver/transport/core_walk.hpp"
#include "cometune/solver/transport/parallel_for.hpp"

namespace cometune::transport {
namespace {

struct PilotSize {
  int neutrons = 0;  ///< in each generation
  int settling_generations = 0;
  int counted_generations = 0;
};

constexpr PilotSize core_pilot{2048, 30, 20};
constexpr PilotSize mesh_pilot{1024, 8, 16};

/// Histories are cut into the same pieces on any thread count, which keeps the sites in order.
constexpr int pieces = 16;

/// Spread evenly over all material that fissions.
std::vector<FissionSite> first_sites(std::span<const model::MeshType> types,
                                     std::span<const model::Mesh> meshes, int count) {
  constexpr long most_tries = 10'000'000;
  std::vector<FissionSite> sites;
  RandomStream random(0, 0);
  for (long tries = 0; tries < most_tries && sites.size() < count; ++tries) {
    const RandomStream::Pair pair = random.pair();
    const int mesh = static_cast<int>(pair.first * static_cast<double>(meshes.size()));
    const model::MeshType& type = types[meshes[mesh].type];
    const model::Point point = sample_cross_section(type.shape, random);
    const int material = type.geometry.view().locate(point).material;
    if (material >= 0 && type.materials[material].fissions()) {
      sites.push_back({mesh, {point.x, point.y, (pair.second - 0.5) * type.shape.height}, 1});
    }
  }
  return sites;
}

double total_weight(const std::vector<FissionSite>& sites) {
  double total = 0;
  for (const FissionSite& site : sites) {
    total += site.weight;
  }
  return total;
}

/// `count` births, picked at even steps through the sites' weights.
std::vector<FissionSite> comb(const std::vector<FissionSite>& sites, int count, double offset) {
  const double step = total_weight(sites) / count;
  std::vector<FissionSite> births;
  std::size_t site = 0;
  double passed = 0;
  for (int birth = 0; birth < count; ++birth) {
    while (site + 1 < sites.size() && passed + sites[site].weight < (birth + offset) * step) {
      passed += sites[site].weight;
      ++site;
    }
    births.push_back(sites[site]);
  }
  return births;
}

PilotResult iterate(std::span<const model::MeshType> types, std::span<const model::Mesh> meshes,
                    PilotSize size) {
  const CoreWalk walk(types, meshes);
  const int groups = types.front().materials.front().groups();
  const double share = 1.0 / (size.neutrons * size.counted_generations);
  PilotResult result{.leakage = std::vector<double>(groups)};
  std::vector<FissionSite> sites = first_sites(types, meshes, size.neutrons);

  const int generations = size.settling_generations + size.counted_generations;
  for (int generation = 0; generation < generations && !sites.empty(); ++generation) {
    const std::uint64_t key = RandomStream::subkey(0, generation);
    const auto births = comb(sites, size.neutrons, RandomStream(key, size.neutrons).uniform());
    std::vector<Offspring> offspring(pieces, {.leakage = std::vector<double>(groups)});
    parallel_for(pieces, [&](int piece, int /*thread*/) {
      for (int birth = piece; birth < size.neutrons; birth += pieces) {
        RandomStream random(key, birth);
        walk.follow(births[birth], random, offspring[piece]);
      }
    });

    const double counted = generation < size.settling_generations ? 0 : share;
    sites.clear();
    for (const Offspring& piece : offspring) {
      sites.insert(sites.end(), piece.sites.begin(), piece.sites.end());
      for (int group = 0; group < groups; ++group) {
        result.leakage[group] += counted * piece.leakage[group];
      }
    }
    result.k += counted * total_weight(sites);
  }
  return result;
}

}  // namespace

PilotResult pilot_core(const model::Problem& problem) {
  PilotResult result = iterate(problem.types, problem.meshes, core_pilot);
  if (!(result.k > 0)) {
    throw InputError(
        "fission neutrons cause no further fission in this core, so it has no k; check nu_fission, "
        "chi and that scatter is given as [from][to]");
  }
  return result;
}

PilotResult pilot_bare_mesh(const model::MeshType& type) {
  const model::Mesh alone;
  return iterate({&type, 1}, {&alone, 1}, mesh_pilot);
}

}  // namespace cometune::transport
