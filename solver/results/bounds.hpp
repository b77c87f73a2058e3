#pragma once

#include <optional>
#include <span>

#include "cometune/solver/results/powers.hpp"

namespace cometune::results {

/// The `k_bound` that a solve aims at unless it is told another.
inline constexpr double usual_target = 100e-5;

/// The half-width of a 95% interval for the mean of that many samples, in its estimated standard
/// deviations: Student's t. It needs at least five samples.
double student_factor(int samples);

/// The half-width of a 95% interval for the highest pin power, relative to it; none without pins.
///
/// Slice i has the power pᵢ, with a relative noise σᵢ known from `samples`, and a systematic error
/// of at most eᵢ. The true peak then lies between the largest pᵢ (1 − z σᵢ − eᵢ) and the largest pᵢ
/// (1 + t σᵢ + eᵢ). The highest of n near rivals is the luckiest of them, so z² = t² + 2 ln n.
std::optional<double> highest_pin_bound(const Powers& powers, std::span<const double> sigmas,
                                        int samples, std::span<const double> errors);

}  // namespace cometune::results
