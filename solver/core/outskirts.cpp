#include "cometune/solver/core/outskirts.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>
#include <utility>

namespace cometune::core {
namespace {

/// Fuel is faint under this part of the brightest fuel's current, plus the error of the currents.
constexpr double faint_share = 1e-3;

/// Fuel is cut off if its link carries less than this part of its own current.
constexpr double weak_link_share = 0.03;

struct MeshFlow {
  double inflow = 0;
  double brightness = -std::numeric_limits<double>::infinity();  ///< the most through one face
  double imbalance = 0;
};

std::vector<MeshFlow> flows_of(const model::Problem& problem, const Crossings& crossings) {
  const model::MeshShape& shape = problem.types.front().shape;
  std::vector<MeshFlow> flows(problem.meshes.size());
  for (int mesh = 0; mesh < flows.size(); ++mesh) {
    MeshFlow& flow = flows[mesh];
    for (int face = 0; face < shape.faces(); ++face) {
      const double incoming = crossings.incoming[mesh * shape.faces() + face];
      flow.inflow += incoming;
      flow.brightness = std::max(flow.brightness, incoming);
      const model::Link& link = problem.meshes[mesh].links[face];
      if (link.kind == model::Link::Kind::neighbour) {
        flow.imbalance += crossings.outgoing[link.mesh * shape.faces() + shape.opposite(face)];
      } else if (link.kind == model::Link::Kind::reflective) {
        flow.imbalance += crossings.outgoing[mesh * shape.faces() + face];
      }
      flow.imbalance -= incoming;
    }
  }
  return flows;
}

/// By mesh, the current through the weakest face of the best path from `start`. A face counts with
/// the lesser of its two directions, so that no path leads through a black absorber.
std::vector<double> links_to(int start, const model::Problem& problem, const Crossings& crossings) {
  const model::MeshShape& shape = problem.types.front().shape;
  std::vector<double> links(problem.meshes.size());
  links[start] = std::numeric_limits<double>::infinity();
  std::priority_queue<std::pair<double, int>> waiting;
  waiting.emplace(links[start], start);
  while (!waiting.empty()) {
    const auto [current, mesh] = waiting.top();
    waiting.pop();
    for (int face = 0; face < shape.faces(); ++face) {
      const model::Link& link = problem.meshes[mesh].links[face];
      if (link.kind != model::Link::Kind::neighbour) {
        continue;
      }
      const int place = mesh * shape.faces() + face;
      const double onward =
          std::min({current, crossings.incoming[place], crossings.outgoing[place]});
      if (onward > links[link.mesh]) {
        links[link.mesh] = onward;
        waiting.emplace(onward, link.mesh);
      }
    }
  }
  return links;
}

/// The length of the marked meshes' imbalances, over that of all inflows.
double imbalance_of(const std::vector<MeshFlow>& flows, const std::vector<int>& marks) {
  double imbalance_squares = 0;
  double inflow_squares = 0;
  for (std::size_t mesh = 0; mesh < flows.size(); ++mesh) {
    imbalance_squares += marks[mesh] * std::pow(flows[mesh].imbalance, 2);
    inflow_squares += std::pow(flows[mesh].inflow, 2);
  }
  return std::sqrt(imbalance_squares / inflow_squares);
}

}  // namespace

std::optional<Outskirts> find_outskirts(const model::Problem& problem, const Crossings& crossings,
                                        double error) {
  const std::vector<MeshFlow> flows = flows_of(problem, crossings);
  std::vector<int> fuel;
  for (int mesh = 0; mesh < flows.size(); ++mesh) {
    if (problem.types[problem.meshes[mesh].type].fissions()) {
      fuel.push_back(mesh);
    }
  }
  const int brightest =
      std::ranges::max(fuel, {}, [&](int mesh) { return flows[mesh].brightness; });
  const std::vector<double> links = links_to(brightest, problem, crossings);
  const double faint = (faint_share + std::min(error, 0.1)) * flows[brightest].brightness;

  // Where currents are positive and balanced mesh by mesh, no mode can have a higher k (the
  // Collatz-Wielandt bound), however faint they are.
  const double core_imbalance = imbalance_of(flows, std::vector<int>(flows.size(), 1));
  const double balanced = std::max(1e-4, 30 * core_imbalance);

  bool in_doubt = false;
  double boundary = faint;
  for (const int mesh : fuel) {
    const MeshFlow& flow = flows[mesh];
    const bool is_cut_off = links[mesh] < weak_link_share * flow.brightness;
    const bool is_balanced = std::fabs(flow.imbalance) < balanced * flow.inflow;
    if (is_cut_off || (flow.brightness < faint && !is_balanced)) {
      in_doubt = true;
      boundary = std::max(boundary, links[mesh]);
    }
  }
  if (!in_doubt) {
    return std::nullopt;
  }

  Outskirts outskirts{.core_imbalance = core_imbalance};
  for (const double link : links) {
    outskirts.marks.push_back(int{link <= boundary});
  }
  outskirts.imbalance = imbalance_of(flows, outskirts.marks);
  return outskirts;
}

}  // namespace cometune::core
