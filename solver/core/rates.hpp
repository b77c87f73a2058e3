#pragma once

#include "cometune/solver/core/responses.hpp"
#include "cometune/solver/core/solution.hpp"
#include "cometune/solver/core/tabulated_operator.hpp"

namespace cometune::core {

/// Turns a part's currents into what happens in its meshes, in the part's order. The balance and
/// the scale are the whole core's.
class RateMeter {
 public:
  /// `reactions` has no tables yet.
  RateMeter(Vectors& vectors, const Part& part, const Responses& responses,
            TabulatedOperator reactions);

  ranks::Team& team() const { return part_.team(); }

  /// The currents may have any scale and sign.
  Rates measure(Span currents, double k);

  /// As `Rates::fissions`, but in the currents' own scale.
  std::vector<double> fissions(Span currents, double k);

  /// The largest relative difference between the pin powers of two states.
  double power_difference(Span currents, double k, Span other_currents, double other_k);

  /// What a neutron entering each mesh, face and group is worth, if the mean of those that do is 1.
  std::vector<double> importance(Span adjoint, const Rates& rates);

 private:
  void react(Span currents, double k, Span rows);
  std::vector<double> first_moments(Span currents);

  Vectors& vectors_;
  const Part& part_;
  response::Basis basis_;
  TabulatedOperator reactions_;
  Vector rows_;
  Vector other_rows_;
  Vector is_pin_;  ///< 1 in the rows of the pins' fissions, and otherwise 0
};

/// Picks the pins' rows out of those that `reaction_workload` gives.
std::vector<double> fissions_in(const Part& part, const std::vector<double>& rows);

}  // namespace cometune::core
