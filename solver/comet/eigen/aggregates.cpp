#include "cometune/solver/comet/eigen/aggregates.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

namespace cometune::comet {
namespace {

/// [mesh][face], for the whole core.
std::vector<int> aggregates_of_faces(const model::Problem& problem) {
  const model::MeshShape& shape = problem.types.front().shape;
  // Centres lie at whole or half pitches, so an odd quarter keeps them off the aggregates' edges.
  const auto stretch = [&](double position, int axis) {
    return static_cast<int>(std::floor((position / shape.width(axis) + 0.25) / Aggregates::width));
  };
  std::map<std::array<int, 3>, int> numbers;
  std::vector<int> aggregates;
  for (int mesh = 0; mesh < problem.meshes.size(); ++mesh) {
    for (int face = 0; face < shape.faces(); ++face) {
      const model::Link& link = problem.meshes[mesh].links[face];
      const bool is_shared = link.kind == model::Link::Kind::neighbour;
      const model::Mesh& owner = problem.meshes[is_shared ? std::min(mesh, link.mesh) : mesh];
      const std::array place{stretch(owner.centre.x, 0), stretch(owner.centre.y, 1),
                             owner.layer / Aggregates::width};
      aggregates.push_back(
          numbers.try_emplace(place, static_cast<int>(numbers.size())).first->second);
    }
  }
  return aggregates;
}

std::vector<std::vector<int>> coloured(const std::vector<std::vector<int>>& neighbours) {
  std::vector<std::vector<int>> by_colour;
  std::vector<std::set<int>> reaching(
      neighbours.size());  // by aggregate, the colours that reach it
  for (int aggregate = 0; aggregate < neighbours.size(); ++aggregate) {
    int colour = 0;
    const auto is_reached = [&](int other) { return reaching[other].contains(colour); };
    while (std::ranges::any_of(neighbours[aggregate], is_reached)) {
      ++colour;
    }
    by_colour.resize(std::max<std::size_t>(by_colour.size(), colour + 1));
    by_colour[colour].push_back(aggregate);
    for (const int other : neighbours[aggregate]) {
      reaching[other].insert(colour);
    }
  }
  return by_colour;
}

}  // namespace

Aggregates::Aggregates(const Subdomain& domain) {
  const std::ptrdiff_t faces = domain.problem().types.front().shape.faces();
  const std::vector<int> all = aggregates_of_faces(domain.problem());
  for (const int mesh : domain.meshes()) {
    of_faces.insert(of_faces.end(), all.begin() + mesh * faces, all.begin() + (mesh + 1) * faces);
  }

  neighbours.resize(std::ranges::max(all) + 1);
  for (auto first = all.begin(); first != all.end(); first += faces) {
    for (auto from = first; from != first + faces; ++from) {
      for (auto to = first; to != first + faces; ++to) {
        if (std::ranges::count(neighbours[*from], *to) == 0) {
          neighbours[*from].push_back(*to);
        }
      }
    }
  }
  by_colour = coloured(neighbours);
}

}  // namespace cometune::comet
