#include "cometune/solver/core/boxes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

namespace cometune::core {
namespace {

/// [mesh][face], for the whole core.
std::vector<int> boxes_of_faces(const model::Problem& problem) {
  const model::MeshShape& shape = problem.types.front().shape;
  // Centres lie at whole or half pitches, so an odd quarter keeps them off the boxes' edges.
  const auto stretch = [&](double position) {
    return static_cast<int>(std::floor((position / shape.pitch + 0.25) / Boxes::width));
  };
  std::map<std::array<int, 3>, int> numbers;
  std::vector<int> boxes;
  for (int mesh = 0; mesh < problem.meshes.size(); ++mesh) {
    for (int face = 0; face < shape.faces(); ++face) {
      const model::Link& link = problem.meshes[mesh].links[face];
      const bool is_shared = link.kind == model::Link::Kind::neighbour;
      const model::Mesh& owner = problem.meshes[is_shared ? std::min(mesh, link.mesh) : mesh];
      const std::array place{stretch(owner.centre.x), stretch(owner.centre.y),
                             owner.layer / Boxes::width};
      boxes.push_back(numbers.try_emplace(place, static_cast<int>(numbers.size())).first->second);
    }
  }
  return boxes;
}

std::vector<std::vector<int>> coloured(const std::vector<std::vector<int>>& neighbours) {
  std::vector<std::vector<int>> by_colour;
  std::vector<std::set<int>> reaching(neighbours.size());  // by box, the colours that reach it
  for (int box = 0; box < neighbours.size(); ++box) {
    int colour = 0;
    const auto is_reached = [&](int other) { return reaching[other].contains(colour); };
    while (std::ranges::any_of(neighbours[box], is_reached)) {
      ++colour;
    }
    by_colour.resize(std::max<std::size_t>(by_colour.size(), colour + 1));
    by_colour[colour].push_back(box);
    for (const int other : neighbours[box]) {
      reaching[other].insert(colour);
    }
  }
  return by_colour;
}

}  // namespace

Boxes::Boxes(const Part& part) {
  const std::ptrdiff_t faces = part.problem().types.front().shape.faces();
  const std::vector<int> all = boxes_of_faces(part.problem());
  for (const int mesh : part.meshes()) {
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

}  // namespace cometune::core
