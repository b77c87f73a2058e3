#include "cometune/solver/meshing/arrays.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace cometune::meshing {

std::vector<double> products(std::vector<double> left, const std::vector<double>& right) {
  std::ranges::transform(left, right, left.begin(), std::multiplies());
  return left;
}

std::vector<double> quotients(std::vector<double> tops, const std::vector<double>& bottoms) {
  std::ranges::transform(tops, bottoms, tops.begin(),
                         [](double top, double bottom) { return bottom == 0 ? 0 : top / bottom; });
  return tops;
}

std::vector<std::size_t> first_pins(const model::Problem& problem) {
  std::vector<std::size_t> firsts{0};
  for (const model::Mesh& mesh : problem.meshes) {
    firsts.push_back(firsts.back() + problem.types[mesh.type].pins.size());
  }
  return firsts;
}

std::vector<std::size_t> first_slices(const model::Problem& problem) {
  std::vector<std::size_t> firsts{0};
  for (const model::Mesh& mesh : problem.meshes) {
    firsts.push_back(firsts.back() + problem.types[mesh.type].slicing().count());
  }
  return firsts;
}

std::vector<double> sums_by_pin(const model::Problem& problem,
                                const std::vector<double>& by_slice) {
  std::vector<double> sums;
  const double* next = by_slice.data();
  for (const model::Mesh& mesh : problem.meshes) {
    next = problem.types[mesh.type].slicing().append_pin_sums(next, sums);
  }
  return sums;
}

std::vector<double> sums_by_mesh(const model::Problem& problem, const std::vector<double>& by_pin) {
  std::vector<double> sums;
  const double* next = by_pin.data();
  for (const model::Mesh& mesh : problem.meshes) {
    const double* first = next;
    next += problem.types[mesh.type].pins.size();
    sums.push_back(std::reduce(first, next));
  }
  return sums;
}

}  // namespace cometune::meshing
