#include "cometune/solver/core/parts/partition.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>

#include "cometune/solver/core/memory.hpp"

namespace cometune::core {
namespace {

// Costs are the multiply-adds that a core does in the same time, for one application.

/// Reading or writing a number in memory.
constexpr double memory_cost = 16;
/// Sending a number to another rank, with its share of the low-order sweeps' messages.
constexpr double message_cost = 400;
/// The maps and the method's arithmetic pass over the currents about this often.
constexpr double vector_passes = 30;

enum class Axis { z, y, x, type };
constexpr std::array axes{Axis::z, Axis::y, Axis::x, Axis::type};

class Bisection {
 public:
  explicit Bisection(const model::Problem& problem)
      : problem_(problem), owners_(problem.meshes.size()), sides_(problem.meshes.size()) {
    const response::Basis basis(problem);
    face_cost_ = message_cost * basis.face_size();
    for (const model::MeshType& type : problem.types) {
      const ResponseSize size = size_of_response(type, basis);
      mesh_costs_.push_back(size.currents + memory_cost * vector_passes * basis.mesh_size());
      // Each new k reads a type's tables and writes its matrices, however few meshes use them.
      type_costs_.push_back(memory_cost * (size.nodes + 2) * (size.currents + size.reactions));
    }
  }

  void divide(const std::vector<int>& meshes, int first_rank, int ranks) {
    if (ranks == 1) {
      for (const int mesh : meshes) {
        owners_[mesh] = first_rank;
      }
      return;
    }
    Halves best;
    for (const Axis axis : axes) {
      Halves halves = halve(sorted(meshes, axis), ranks / 2, ranks - ranks / 2);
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
  std::vector<double> running_costs(Iterator first, const Iterator& end) const {
    std::vector<bool> held(problem_.types.size());
    std::vector<double> costs{0};
    for (; first != end; ++first) {
      const int type = problem_.meshes[*first].type;
      costs.push_back(costs.back() + mesh_costs_[type] + (held[type] ? 0 : type_costs_[type]));
      held[type] = true;
    }
    return costs;
  }

  Halves halve(const std::vector<int>& meshes, int lower_ranks, int upper_ranks) {
    const std::vector<double> lower = running_costs(meshes.begin(), meshes.end());
    const std::vector<double> upper = running_costs(meshes.rbegin(), meshes.rend());
    double least = HUGE_VAL;
    std::ptrdiff_t middle = 0;
    for (int count = lower_ranks; count + upper_ranks <= std::ssize(meshes); ++count) {
      const double cost =
          std::max(lower[count] / lower_ranks, upper[meshes.size() - count] / upper_ranks);
      if (cost < least) {
        least = cost;
        middle = count;
      }
    }
    Halves halves{
        least, {meshes.begin(), meshes.begin() + middle}, {meshes.begin() + middle, meshes.end()}};
    halves.cost += face_cost_ * faces_between(halves.lower, halves.upper) / lower_ranks;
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
  std::vector<double> mesh_costs_;  ///< by type
  std::vector<double> type_costs_;
  double face_cost_ = 0;
  std::vector<int> owners_;
  std::vector<int> sides_;  ///< by mesh, the last upper side that it was in
  int last_side_ = 0;
};

}  // namespace

std::vector<int> partition(const model::Problem& problem, int ranks) {
  std::vector<int> meshes(problem.meshes.size());
  std::iota(meshes.begin(), meshes.end(), 0);
  Bisection bisection(problem);
  bisection.divide(meshes, 0, std::min(ranks, static_cast<int>(meshes.size())));
  return bisection.owners();
}

}  // namespace cometune::core
