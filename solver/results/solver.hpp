#pragma once

#include <optional>
#include <vector>

#include "cometune/base/error.hpp"
#include "cometune/solver/results/results.hpp"

namespace cometune::results {

/// For each fission in a mesh, as in Rates.
struct XenonRates {
  double births = 0;
  double captures = 0;
};

/// A rough answer, whose error changes little with the core's state.
struct Estimate {
  double k = 0;
  double k_sigma = 0;
  std::vector<double> fissions;      ///< by mesh, in any unit
  std::vector<double> pin_fissions;  ///< by pin, in a unit that each mesh has for itself
  std::vector<XenonRates> xenon;     ///< by mesh, if the materials have any
};

Estimate estimate_of(const model::Problem& problem, double k, double k_sigma, const Rates& rates);

/// An estimate, or an iteration on estimates, has not converged.
class Unsettled : public Failure {
 public:
  using Failure::Failure;
};

/// Finds a core's k and powers. It lives across solves, and may keep whatever makes the next one
/// cheaper.
class Solver {
 public:
  virtual ~Solver() = default;

  /// All of the solver's ranks call this together, and only the lead gets the results.
  virtual std::optional<Results> solve(const model::Problem& problem) = 0;

  /// For iterating on a core's state. There is none if it would cost about as much as a solve.
  /// Throws Unsettled.
  virtual std::optional<Estimate> estimate(const model::Problem& /*problem*/) {
    return std::nullopt;
  }

  /// Later solves share the errors of the last one as far as they can, so that those cancel in
  /// differences from it. The solver has one rank.
  virtual void anchor() {}
};

}  // namespace cometune::results
