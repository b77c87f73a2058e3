#pragma once

#include <functional>

#include "cometune/solver/core/fundamental_mode.hpp"
#include "cometune/solver/core/iteration.hpp"
#include "cometune/solver/core/operators.hpp"

namespace cometune::core {

/// Decides what becomes of a mode that a method hands back.
class ModeCheck {
 public:
  ModeCheck(Vectors& vectors, const Part& part, const Responses& responses, Operators& operators,
            const SolveSettings& settings, KLimits limits)
      : vectors_(vectors),
        part_(part),
        responses_(responses),
        operators_(operators),
        settings_(settings),
        limits_(limits) {}

  /// Returns the mode's rates. A mode other than the fundamental ends as stalled. If loosely
  /// coupled parts may share the power wrongly, `go_on` must iterate it further.
  Rates settle(Mode& mode, const std::function<void(const Criteria&)>& go_on);

  /// Whether the last mode had parts so loosely coupled that a method's own estimate misleads.
  bool found_loose_parts() const { return verdict_.margin < 1e-3; }

  /// About the closest that the solve's numbers get.
  Criteria finest_criteria() const;

 private:
  /// Measures the rates, and renews the verdict.
  void judge(Mode& mode, Rates& rates);

  Vectors& vectors_;
  const Part& part_;
  const Responses& responses_;
  Operators& operators_;
  const SolveSettings& settings_;
  KLimits limits_;
  ModeVerdict verdict_;
};

}  // namespace cometune::core
