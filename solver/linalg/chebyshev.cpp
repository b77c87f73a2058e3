#include "cometune/solver/linalg/chebyshev.hpp"

#include <algorithm>

namespace cometune::linalg {
namespace {

/// A bipartite operator has −λ beside λ, which only a shift lets fade.
constexpr double shift = 0.1;

/// The highest degree of one filter.
constexpr int longest_cycle = 24;

}  // namespace

ChebyshevIteration::ChebyshevIteration(Vectors& vectors, LinearOperator matrix, Vector& vector,
                                       double gap, bool filter, int most_steps)
    : vectors_(vectors),
      matrix_(std::move(matrix)),
      vector_(vector),
      image_(vectors.zeros(vector.size)),
      previous_(vectors.zeros(vector.size)),
      cycle_start_(vectors.zeros(vector.size)),
      gap_(gap),
      roundness_(filter ? std::min(1.0, 2 * gap) : 1),
      cycle_length_(std::clamp(most_steps, 1, longest_cycle)) {}

void ChebyshevIteration::restart() {
  step_ = 0;
  start_residual_ = HUGE_VAL;
}

std::pair<double, double> ChebyshevIteration::measure() {
  matrix_(vector_, image_);
  const std::vector<double> dots = vectors_.dots({vector_, image_}, vector_);
  length_ = std::sqrt(dots[0]);
  lambda_ = dots[1] / dots[0];
  vectors_.combine(image_, {{1 / lambda_, image_}, {-1, vector_}});
  residual_ = vectors_.norm(image_) / length_;
  return {lambda_, residual_};
}

void ChebyshevIteration::advance() {
  if (step_ % cycle_length_ == 0 && !start_cycle()) {
    return;
  }
  const int degree = step_++ % cycle_length_;
  const double focus_squared = 1 - roundness_;
  weight_ = degree == 0 ? 1 : 1 / (1 - focus_squared * (degree == 1 ? 2 : weight_) / 4);
  const double scale = degree == 0 ? 1 / length_ : 1;
  vectors_.combine(previous_, {{scale * weight_, vector_},
                               {scale * weight_ / (1 + shift), image_},
                               {1 - weight_, previous_}});
  std::swap(vector_, previous_);
  if (degree == 0) {
    vectors_.scale(previous_, scale);
  }
}

double ChebyshevIteration::promise(double roundness) const {
  const double mode = 1 - gap_ / (1 + shift);
  const double minor_axis = std::sqrt(std::max(0.0, mode * mode - 1 + roundness));
  return std::pow((mode + minor_axis) / (1 + std::sqrt(roundness)), cycle_length_);
}

bool ChebyshevIteration::start_cycle() {
  const double rounder = std::min(1.0, 3 * roundness_);
  const bool harmed = roundness_ < 1 && residual_ > start_residual_;
  if (residual_ > promise(rounder) * start_residual_) {
    roundness_ = rounder;
  }
  if (harmed) {
    vectors_.copy(cycle_start_, vector_);
    restart();
    return false;
  }
  vectors_.copy(vector_, cycle_start_);
  start_residual_ = residual_;
  return true;
}

}  // namespace cometune::linalg
