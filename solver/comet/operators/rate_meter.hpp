#pragma once

#include "cometune/solver/comet/operators/tabulated_operator.hpp"
#include "cometune/solver/comet/response/responses.hpp"
#include "cometune/solver/results/rates.hpp"

namespace cometune::comet {

/// Powers are resolved down to this part of the mean. Behind a thick shield a fainter one is all
/// rounding, so its error is measured against the floor and not against itself.
inline constexpr double power_floor = 1e-3;

/// Turns a subdomain's currents into what happens in its meshes, in the subdomain's order. The
/// balance and the scale are the whole core's.
class RateMeter {
 public:
  RateMeter(Vectors& vectors, const Subdomain& domain, TabulatedOperator reactions);

  ranks::Communicator& comm() const { return domain_.comm(); }

  /// The currents may have any scale and sign.
  results::Rates measure(Span currents, double k);

  /// The rows of `reaction_workload`, in the currents' own scale.
  Vector reactions(Span currents, double k);

  /// The largest relative difference between the pin powers of two states.
  double power_difference(Span currents, double k, Span other_currents, double other_k);

  /// What a neutron entering each mesh, face and group is worth, if the mean of those that do is 1.
  std::vector<double> importance(Span adjoint, const results::Rates& rates);

 private:
  void react(Span currents, double k, Span rows);
  std::vector<double> first_moments(Span currents);

  Vectors& vectors_;
  const Subdomain& domain_;
  response::Basis basis_;
  TabulatedOperator reactions_;
  Vector rows_;
  Vector other_rows_;
  Vector is_pin_;  ///< 1 in the rows of the pins' fissions, and otherwise 0
};

}  // namespace cometune::comet
