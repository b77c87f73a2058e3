#include "cometune/solver/comet/load_balance/partition.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>

namespace cometune::comet {
namespace {

enum class Axis { z, y, x, type };
constexpr std::array axes{Axis::z, Axis::y, Axis::x, Axis::type};

class Bisection {
 public:
  Bisection(const model::Problem& problem, const Costs& costs)
      : problem_(problem),
        costs_(costs),
        owners_(problem.meshes.size()),
        sides_(problem.meshes.size()) {}

  void divide(const std::vector<int>& meshes, int first_rank, int ranks) {
    if (ranks == 1) {
      for (const int mesh : meshes) {
        owners_[mesh] = first_rank;
      }
      return;
    }
    const std::span<const double> lower = std::span(costs_.speeds).subspan(first_rank, ranks / 2);
    const std::span<const double> upper =
        std::span(costs_.speeds).subspan(first_rank + ranks / 2, ranks - ranks / 2);
    Halves best;
    for (const Axis axis : axes) {
      Halves halves = halve(sorted(meshes, axis), lower, upper);
      if (halves.cost < best.cost) {
        best = std::move(halves);
      }
    }
    divide(best.lower, first_rank, ranks / 2);
    divide(best.upper, first_rank + ranks / 2, ranks - ranks / 2);
  }

  const std::vector<int>& owners() const { return owners_; }

 private:
  struct Halves {
    double cost = HUGE_VAL;  ///< of one rank of the slower side
    std::vector<int> lower;
    std::vector<int> upper;
  };

  std::vector<int> sorted(std::vector<int> meshes, Axis axis) const {
    std::ranges::sort(meshes, {}, [&](int index) {
      const model::Mesh& mesh = problem_.meshes[index];
      const std::array<double, axes.size()> keys{mesh.z, mesh.centre.y, mesh.centre.x,
                                                 static_cast<double>(mesh.type)};
      return std::pair(keys[static_cast<int>(axis)], index);
    });
    return meshes;
  }

  /// Entry n is the cost of the first n meshes, with their types.
  template <class Iterator>
  std::vector<double> running_costs(Iterator first, const Iterator& end,
                                    const std::vector<double>& type_costs) const {
    std::vector<bool> held(problem_.types.size());
    std::vector<double> costs{0};
    for (; first != end; ++first) {
      const int type = problem_.meshes[*first].type;
      costs.push_back(costs.back() + costs_.meshes[type] + (held[type] ? 0 : type_costs[type]));
      held[type] = true;
    }
    return costs;
  }

  /// Entry n is the cost to a rank of the slower side, if the lower side has n meshes.
  std::vector<double> slower_sides(const std::vector<int>& meshes,
                                   std::span<const double> lower_speeds,
                                   std::span<const double> upper_speeds,
                                   const std::vector<double>& type_costs) const {
    std::vector<double> costs = running_costs(meshes.begin(), meshes.end(), type_costs);
    const std::vector<double> upper = running_costs(meshes.rbegin(), meshes.rend(), type_costs);
    const double lower_speed = std::reduce(lower_speeds.begin(), lower_speeds.end());
    const double upper_speed = std::reduce(upper_speeds.begin(), upper_speeds.end());
    for (std::size_t count = 0; count < costs.size(); ++count) {
      costs[count] =
          std::max(costs[count] / lower_speed, upper[meshes.size() - count] / upper_speed);
    }
    return costs;
  }

  Halves halve(const std::vector<int>& meshes, std::span<const double> lower,
               std::span<const double> upper) {
    const std::vector<double> times = slower_sides(meshes, lower, upper, costs_.types);
    // Each rank gets a mesh.
    const std::ptrdiff_t middle =
        std::min_element(times.begin() + std::ssize(lower), times.end() - std::ssize(upper)) -
        times.begin();
    Halves halves{slower_sides(meshes, lower, upper, costs_.holdings)[middle],
                  {meshes.begin(), meshes.begin() + middle},
                  {meshes.begin() + middle, meshes.end()}};
    halves.cost += costs_.cut_face * faces_between(halves.lower, halves.upper) /
                   std::reduce(lower.begin(), lower.end());
    return halves;
  }

  double faces_between(std::span<const int> lower, std::span<const int> upper) {
    ++last_side_;
    for (const int mesh : upper) {
      sides_[mesh] = last_side_;
    }
    double faces = 0;
    for (const int mesh : lower) {
      for (const model::Link& link : problem_.meshes[mesh].links) {
        faces += link.kind == model::Link::Kind::neighbour && sides_[link.mesh] == last_side_;
      }
    }
    return faces;
  }

  const model::Problem& problem_;
  const Costs& costs_;
  std::vector<int> owners_;
  std::vector<int> sides_;  ///< by mesh, the last upper side that it was in
  int last_side_ = 0;
};

}  // namespace

std::vector<int> partition(const model::Problem& problem, const Costs& costs) {
  std::vector<int> meshes(problem.meshes.size());
  std::iota(meshes.begin(), meshes.end(), 0);
  Bisection bisection(problem, costs);
  bisection.divide(meshes, 0, static_cast<int>(std::min(costs.speeds.size(), meshes.size())));
  return bisection.owners();
}

}  // namespace cometune::comet
