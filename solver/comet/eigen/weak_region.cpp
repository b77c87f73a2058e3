#include "cometune/solver/comet/eigen/weak_region.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <queue>
#include <utility>

#include "cometune/solver/comet/operators/rate_meter.hpp"

namespace cometune::comet {
namespace {

/// A link that carries a share f of a block's current magnifies the block's imbalance 1 / f times.
/// Up to a hundred is within what the methods' own estimates see.
constexpr double weak_link_share = 0.01;

// An entry is a face of a mesh, as an index into `Crossings::incoming`.

/// By entry, the entry that its outgoing neutrons go to, or −1 at a vacuum.
std::vector<int> destinations_in(const model::Problem& problem) {
  const model::MeshShape& shape = problem.types.front().shape;
  std::vector<int> destinations;
  for (int mesh = 0; mesh < problem.meshes.size(); ++mesh) {
    for (int face = 0; face < shape.faces(); ++face) {
      const model::Link& link = problem.meshes[mesh].links[face];
      const int entry =
          (link.passes() ? link.mesh : mesh) * shape.faces() + link.entrance(shape, face);
      destinations.push_back(link.kind == model::Link::Kind::vacuum ? -1 : entry);
    }
  }
  return destinations;
}

/// By entry, what is sent to it less what it takes in.
std::vector<double> imbalances_of(const model::Problem& problem, const Crossings& crossings,
                                  const std::vector<int>& destinations) {
  const int faces = problem.types.front().shape.faces();
  std::vector<double> imbalances(destinations.size());
  for (std::size_t entry = 0; entry < destinations.size(); ++entry) {
    imbalances[entry] -= crossings.incoming[entry];
    if (destinations[entry] >= 0) {
      imbalances[destinations[entry]] +=
          problem.meshes[entry / faces].links[entry % faces].albedo * crossings.outgoing[entry];
    }
  }
  return imbalances;
}

/// For each cm² of face, so that the small faces of tall or flat meshes do not look like shields.
Crossings per_area(const model::Problem& problem, Crossings crossings) {
  std::size_t entry = 0;
  auto passing = crossings.passing.begin();
  for (const model::Mesh& mesh : problem.meshes) {
    const model::MeshType& type = problem.types[mesh.type];
    const bool has_fuel = type.fissions();
    for (int face = 0; face < type.shape.faces(); ++face, ++entry) {
      const double area = type.shape.face_area(face);
      crossings.incoming[entry] /= area;
      crossings.outgoing[entry] /= area;
      for (int exit = 0; exit < type.shape.faces(); ++exit) {
        // A slender mesh without fuel may be a shield, though its sides join both of its ends.
        const double exit_area = type.shape.face_area(exit);
        *passing++ /= has_fuel ? std::min(area, exit_area) : std::max(area, exit_area);
      }
    }
  }
  return crossings;
}

/// By entry, the neutrons that pass through the weakest mesh of the best path from `start`.
std::vector<double> links_to(int start, int faces, const Crossings& crossings,
                             const std::vector<int>& destinations) {
  std::vector<double> links(destinations.size());
  links[start] = std::numeric_limits<double>::infinity();
  std::priority_queue<std::pair<double, int>> waiting;
  waiting.emplace(links[start], start);
  while (!waiting.empty()) {
    const auto [link, entry] = waiting.top();
    waiting.pop();
    for (int face = 0; face < faces && link == links[entry]; ++face) {
      const int exit = entry - entry % faces + face;
      const int next = destinations[exit];
      const double onward =
          std::min({link, crossings.passing[entry * faces + face], crossings.outgoing[exit]});
      if (next >= 0 && onward > links[next]) {
        links[next] = onward;
        waiting.emplace(onward, next);
      }
    }
  }
  return links;
}

/// For each mesh with fuel, its entry of the largest current.
std::vector<int> brightest_entries(const model::Problem& problem, int faces,
                                   const std::vector<double>& incoming) {
  std::vector<int> entries;
  auto first = incoming.begin();
  for (const model::Mesh& mesh : problem.meshes) {
    if (problem.types[mesh.type].fissions()) {
      entries.push_back(
          static_cast<int>(std::max_element(first, first + faces) - incoming.begin()));
    }
    first += faces;
  }
  return entries;
}

double length_of(const std::vector<double>& values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

}  // namespace

std::optional<WeakRegion> find_weak_region(const model::Problem& problem,
                                           const Crossings& crossings, double error) {
  const int faces = problem.types.front().shape.faces();
  const Crossings densities = per_area(problem, crossings);
  const std::vector<double>& incoming = densities.incoming;
  const std::vector<int> destinations = destinations_in(problem);
  const std::vector<int> fuel = brightest_entries(problem, faces, incoming);
  const int brightest = std::ranges::max(fuel, {}, [&](int entry) { return incoming[entry]; });
  const std::vector<double> links = links_to(brightest, faces, densities, destinations);
  const double faint = (power_floor + std::min(error, 0.1)) * incoming[brightest];

  // Where currents are positive and balanced mesh by mesh, no mode can have a higher k (the
  // Collatz-Wielandt bound), however faint they are.
  std::vector<double> imbalances = imbalances_of(problem, crossings, destinations);
  const double core_imbalance = length_of(imbalances) / length_of(crossings.incoming);
  const auto is_balanced = [&](int entry) {
    const auto over_mesh = [&](const std::vector<double>& values) {
      const auto first = values.begin() + (entry - entry % faces);
      return std::reduce(first, first + faces);
    };
    return std::fabs(over_mesh(imbalances)) <
           std::max(1e-4, 30 * core_imbalance) * over_mesh(crossings.incoming);
  };

  bool in_doubt = false;
  double boundary = 0;
  double dimmest = incoming[brightest];
  double mean = 0;
  for (const int entry : fuel) {
    mean += incoming[entry] / static_cast<double>(fuel.size());
    const bool is_cut_off = links[entry] < weak_link_share * incoming[entry];
    if (is_cut_off || (incoming[entry] < faint && !is_balanced(entry))) {
      in_doubt = true;
      boundary = std::max({boundary, faint, links[entry]});
      dimmest = std::min(dimmest, incoming[entry]);
    }
  }
  if (!in_doubt) {
    return std::nullopt;
  }

  std::vector<int> marks;
  for (std::size_t entry = 0; entry < links.size(); ++entry) {
    marks.push_back(int{links[entry] <= boundary});
    imbalances[entry] *= marks.back();
  }
  return WeakRegion{.marks = std::move(marks),
                    .imbalance = length_of(imbalances) / length_of(crossings.incoming),
                    .core_imbalance = core_imbalance,
                    .brightness = std::max(dimmest, power_floor * mean) / incoming[brightest]};
}

}  // namespace cometune::comet
