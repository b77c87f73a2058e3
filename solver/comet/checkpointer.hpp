#pragma once

#include <functional>

#include "cometune/base/stopwatch.hpp"
#include "cometune/solver/comet/decomposition/subdomain.hpp"
#include "cometune/solver/comet/settings.hpp"

namespace cometune::comet {

/// Writes a solve's checkpoints, as often as its settings say.
class Checkpointer {
 public:
  Checkpointer(const Subdomain& domain, const SolveSettings& settings)
      : domain_(domain), settings_(settings) {}

  /// If one is due, all ranks call `make` and the lead writes it. A failure is only a warning.
  void keep_if_due(const std::function<Restart()>& make);

 private:
  const Subdomain& domain_;
  const SolveSettings& settings_;
  Stopwatch since_last_;
};

}  // namespace cometune::comet
