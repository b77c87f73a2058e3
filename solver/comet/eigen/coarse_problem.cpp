#include "cometune/solver/comet/eigen/coarse_problem.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace cometune::comet {
namespace {

bool is_transposed(kernels::Direction direction) {
  return direction == kernels::Direction::transposed;
}

}  // namespace

CoarseProblem::CoarseProblem(Vectors& vectors, TabulatedOperator& sweep,
                             const Aggregates& aggregates, Vector forward, Vector adjoint)
    : vectors_(vectors),
      groups_(vectors.groups(aggregates.of_faces, aggregates.count(), forward.size)),
      forward_(std::move(forward)),
      adjoint_(std::move(adjoint)),
      reciprocals_(vectors.dots_by_group(groups_, forward_, adjoint_)),
      matrix_(aggregates.count(), probe(sweep, aggregates)) {}

std::vector<CoarseMatrix::Entry> CoarseProblem::probe(TabulatedOperator& sweep,
                                                      const Aggregates& aggregates) {
  // An aggregate that next to no neutrons reach takes no part.
  const double faint = 1e-30 * std::ranges::max(reciprocals_);
  for (double& value : reciprocals_) {
    value = value > faint ? 1 / value : 0;
  }
  const Vector source = vectors_.zeros(forward_.size);
  const Vector image = vectors_.zeros(forward_.size);
  std::vector<CoarseMatrix::Entry> entries;
  for (const std::vector<int>& colour : aggregates.by_colour) {
    std::vector<double> factors(aggregates.count());
    for (const int aggregate : colour) {
      factors[aggregate] = 1;
    }
    vectors_.combine(source, {});
    vectors_.add_by_group(groups_, factors, forward_, source, source);
    sweep.apply(source, image);
    const std::vector<double> sums = weighed(image, kernels::Direction::forward);
    for (const int aggregate : colour) {
      for (const int other : aggregates.neighbours[aggregate]) {
        entries.push_back({other, aggregate, std::max(sums[other], 0.0) * reciprocals_[other]});
      }
    }
  }
  return entries;
}

Vector CoarseProblem::mode(kernels::Direction direction) {
  std::vector<double> factors = matrix_.mode(is_transposed(direction));
  if (is_transposed(direction)) {
    divide(factors);
  }
  Vector currents = vectors_.zeros(forward_.size);
  vectors_.add_by_group(groups_, factors, shape(direction), currents, currents);
  return currents;
}

bool CoarseProblem::has_one_sign(Span currents, kernels::Direction direction) {
  constexpr double noise = 1e-4;
  const auto [lowest, highest] = std::ranges::minmax(weighed(currents, direction));
  return lowest > -noise * highest;
}

void CoarseProblem::precondition(Span residual, Span step, kernels::Direction direction) {
  std::vector<double> values = weighed(residual, direction);
  if (is_transposed(direction)) {
    values = matrix_.solve(std::move(values), true);
    divide(values);
  } else {
    divide(values);
    values = matrix_.solve(std::move(values), false);
  }
  vectors_.add_by_group(groups_, values, shape(direction), residual, step);
}

Span CoarseProblem::shape(kernels::Direction direction) const {
  return is_transposed(direction) ? adjoint_ : forward_;
}

std::vector<double> CoarseProblem::weighed(Span currents, kernels::Direction direction) {
  return vectors_.dots_by_group(groups_, is_transposed(direction) ? forward_ : adjoint_, currents);
}

void CoarseProblem::divide(std::vector<double>& values) const {
  std::ranges::transform(values, reciprocals_, values.begin(), std::multiplies());
}

}  // namespace cometune::comet
