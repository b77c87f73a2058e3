#pragma once

#include <algorithm>

#include "cometune/base/reporter.hpp"
#include "cometune/solver/monte_carlo/audit.hpp"

namespace cometune::target {

/// An answer that is to be shown within `target` of the truth.
struct Claim {
  double k = 0;
  double sigma = 0;
  double target = 0;

  /// An audit need not be much finer than the answer that it judges.
  double likely_audit_sigma() const { return std::max(target / 3.5, sigma); }
  double finest_audit_sigma() const { return std::max(target / 7, 2 * sigma > target ? sigma : 0); }
};

struct Verdict {
  double bound = 0;
  bool is_noise = false;     ///< noise alone could make the answer and the audit differ as they do
  bool is_hopeless = false;  ///< no luck of the audit's can explain why the bound misses the target
};

/// Counts until the claim is shown, or more histories are unlikely to show it.
Verdict run_until_decided(monte_carlo::Audit& audit, const Claim& claim, const Progress& progress);

}  // namespace cometune::target
