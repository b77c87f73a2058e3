#pragma once

#include <span>
#include <vector>

namespace cometune::model {

/// How a library gives one transfer over equal steps of the cosine μ, from −1 to 1.
enum class Binning {
  histogram,  ///< the cross section within each step
  tabular,    ///< its density in μ at the ends of the steps, between which it is linear
};

/// ∫ σ(μ) Pₗ(μ) dμ, for l = 0 … order.
std::vector<double> legendre_moments(std::span<const double> values, Binning binning, int order);

}  // namespace cometune::model
