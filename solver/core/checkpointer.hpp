#pragma once

#include <chrono>
#include <functional>

#include "cometune/solver/core/parts/part.hpp"
#include "cometune/solver/core/settings.hpp"

namespace cometune::core {

/// Writes a solve's checkpoints, as often as its settings say.
class Checkpointer {
 public:
  Checkpointer(const Part& part, const SolveSettings& settings)
      : part_(part), settings_(settings) {}

  /// If one is due, all ranks call `make` and the lead writes it. A failure is only a warning.
  void keep_if_due(const std::function<Restart()>& make);

 private:
  using Clock = std::chrono::steady_clock;

  const Part& part_;
  const SolveSettings& settings_;
  Clock::time_point last_ = Clock::now();
};

}  // namespace cometune::core
