#pragma once

#include "cometune/solver/core/solution.hpp"
#include "cometune/solver/core/tabulated_operator.hpp"

namespace cometune::core {

/// Turns a core's currents into what happens in its meshes.
class RateMeter {
 public:
  RateMeter(Vectors& vectors, const model::Problem& problem, const response::Library& library,
            const kernels::Request& request, const kernels::Candidate& candidate);

  /// The currents may have any scale and sign.
  Rates measure(Span currents, double k);

  /// As `Rates::fissions`, but in the currents' own scale.
  std::vector<double> fissions(Span currents, double k);

  /// What a neutron entering each mesh, face and group is worth, if the mean of those that do is 1.
  std::vector<double> importance(Span adjoint, const Rates& rates);

 private:
  std::vector<double> reaction_rows(Span currents, double k);
  std::vector<double> first_moments(Span currents);

  Vectors& vectors_;
  const model::Problem& problem_;
  response::Basis basis_;
  TabulatedOperator reactions_;
  Vector rows_;
};

/// Picks the pins' rows out of those that `reaction_workload` gives.
std::vector<double> fissions_in(const model::Problem& problem, const std::vector<double>& rows);

/// True if neutrons flow into every mesh, or so nearly that noise explains the rest. Any mode but
/// the fundamental one is negative in a good part of the core.
bool is_fundamental(const Rates& rates);

}  // namespace cometune::core
