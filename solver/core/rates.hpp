#pragma once

#include "cometune/solver/core/solution.hpp"
#include "cometune/solver/core/tabulated_operator.hpp"

namespace cometune::core {

/// Turns a core's currents into what happens in its meshes.
class RateMeter {
 public:
  RateMeter(Vectors& vectors, const model::Problem& problem, const response::Library& library);

  /// The currents may have any scale and sign.
  Rates measure(Span currents, double k);

 private:
  Vectors& vectors_;
  const model::Problem& problem_;
  response::Basis basis_;
  TabulatedOperator reactions_;
  Vector rows_;
};

/// True if neutrons flow into every mesh, or so nearly that noise explains the rest. Any mode but
/// the fundamental one is negative in a good part of the core.
bool is_fundamental(const Rates& rates);

}  // namespace cometune::core
