#pragma once

#include <cstdint>
#include <string>

#include "cometune/solver/comet/core_solver.hpp"

namespace cometune::testing {

/// Reads a problem with two groups whose `core` mapping is given. It can be made of the materials
/// `fuel`, `rich` and `weak` (other fuels), `water`, `ink` (which only absorbs, 1/cm) and `void`,
/// the universe `pin`, and the 2 × 2 lattice `corner` of pitch 2, which has a pin in its north-west
/// cell only.
model::Problem sample_problem(const std::string& core, model::Orders orders = {1, 1});

/// k of `fuel` without leakage, by hand: (νΣf₁ + νΣf₂ · Σ₁₂ / Σa₂) / (Σa₁ + Σ₁₂).
inline constexpr double sample_k_infinity = (0.01 + 0.24 * 0.05 / 0.15) / (0.01 + 0.05);

response::Library sample_library(const model::Problem& problem, double reference_k,
                                 std::int64_t histories, std::uint64_t seed = 1);

/// For the CPU, to a tolerance of 1e-10, with no profiles.
comet::SolveSettings sample_settings(comet::Method method = comet::Method::two_level);

/// With the library as it is, on one rank.
comet::Solution solve_core(const model::Problem& problem, const response::Library& library,
                           const comet::SolveSettings& settings, double k);

/// A core with vacuum all round, which can be coloured like a chessboard.
inline const std::string bare_square =
    "{shape: square, pitch: 8, legend: {F: fuel, W: water}, map: [F F F W, F F F W, W F F W],"
    " boundary: {sides: vacuum}}";

/// Solves with a small library made at `k`, and expects convergence.
comet::Solution solve_sample(const model::Problem& problem, double k,
                             const comet::SolveSettings& settings);
comet::Solution solve_sample(const std::string& core, double k);

/// The tolerance is relative.
void expect_same(const std::vector<double>& first, const std::vector<double>& second,
                 double tolerance);

}  // namespace cometune::testing
