#pragma once

#include <vector>

#include "cometune/solver/model/problem.hpp"

// Arithmetic on the arrays of results::Rates.

namespace cometune::meshing {

std::vector<double> products(std::vector<double> left, const std::vector<double>& right);

/// 0 where the bottom is.
std::vector<double> quotients(std::vector<double> tops, const std::vector<double>& bottoms);

/// Where each mesh's pins, or its slices of pins, begin. The last entry is their number.
std::vector<std::size_t> first_pins(const model::Problem& problem);
std::vector<std::size_t> first_slices(const model::Problem& problem);

std::vector<double> sums_by_pin(const model::Problem& problem, const std::vector<double>& by_slice);
std::vector<double> sums_by_mesh(const model::Problem& problem, const std::vector<double>& by_pin);

}  // namespace cometune::meshing
